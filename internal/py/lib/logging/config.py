"""Set up logging from a dict."""

import logging
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def fileConfig(*args: Any, **kwargs: Any) -> None:
    raise NotImplementedError("logging.config.fileConfig is not supported; use dictConfig or logging.basicConfig")


def _named(path: Any) -> Any:
    """Return the object with a dotted name; anything but a str is returned as it is."""
    if not isinstance(path, str):
        return path
    name, *attributes = path.split(".")
    found = __import__(name)
    for attribute in attributes:
        name += "." + attribute
        if not hasattr(found, attribute):
            __import__(name)
        found = getattr(found, attribute, None) or sys.modules[name]
    return found


class _Setup:
    def __init__(self, config: Any) -> None:
        self.config = config
        self.built: dict[Any, Any] = {}

    def value(self, value: Any) -> Any:
        if isinstance(value, str) and value.startswith("ext://"):
            return _named(value[6:])
        if isinstance(value, str) and value.startswith("cfg://"):
            found = self.config
            for key in value[6:].replace("]", "").replace("[", ".").split("."):
                found = found[int(key) if isinstance(found, (list, tuple)) else key]
            return self.value(found)
        return value

    def get(self, kind: str, name: str) -> Any:
        """Return the formatter, filter or handler with a name, building it the first time."""
        if (kind, name) not in self.built:
            options = {key: self.value(value) for key, value in self.config.get(kind + "s", {})[name].items()}
            attributes = options.pop(".", {})
            try:
                self.built[kind, name] = made = getattr(self, kind)(name, options)
            except Exception as error:
                raise ValueError(f"Unable to configure {kind} {name!r}") from error
            vars(made).update(attributes)
        return self.built[kind, name]

    def formatter(self, name: str, options: Any) -> Any:
        factory = _named(options.pop("()", None) or options.pop("class", logging.Formatter))
        if "format" in options and isinstance(factory, type):
            takes = getattr(getattr(factory.__init__, "__code__", None), "co_varnames", ())  # type: ignore[misc]
            if "format" not in takes:
                return factory(options.pop("format"), **options)
        return factory(**options)

    def filter(self, name: str, options: Any) -> Any:
        return _named(options.pop("()", logging.Filter))(**options)

    def handler(self, name: str, options: Any) -> Any:
        common = {key: options.pop(key, None) for key in ("level", "formatter", "filters")}
        if isinstance(options.get("target"), str):
            options["target"] = self.get("handler", options["target"])
        handler = _named(options.pop("()", None) or options.pop("class"))(**options)
        handler.name = name
        if common["formatter"]:
            handler.setFormatter(self.get("formatter", common["formatter"]))
        self.adjust(handler, common)
        return handler

    def adjust(self, target: Any, options: Any) -> None:
        if options.get("level") is not None:
            target.setLevel(self.value(options["level"]))
        for test in not self.config.get("incremental") and options.get("filters") or ():
            target.addFilter(self.get("filter", test) if isinstance(test, str) else test)

    def logger(self, name: str | None, options: Any) -> None:
        logger = logging.getLogger(name)
        try:
            self.adjust(logger, options)
            if not self.config.get("incremental"):
                logger.handlers = [self.get("handler", handler) for handler in options.get("handlers", ())]
        except Exception as error:
            raise ValueError(f"Unable to configure {'root logger' if name is None else f'logger {name!r}'}") from error
        logger.disabled, logger.propagate = False, options.get("propagate", logger.propagate)


def dictConfig(config: Any) -> None:
    """Make the formatters, filters, handlers and loggers that a dict describes."""
    if "version" not in config:
        raise ValueError("dictionary doesn't specify a version")
    if config["version"] != 1:
        raise ValueError(f"Unsupported version: {config['version']}")
    setup, loggers = _Setup(config), config.get("loggers", {})
    if config.get("incremental"):
        for name, options in config.get("handlers", {}).items():
            if (handler := logging.getHandlerByName(name)) is None:
                raise ValueError(f"No handler found with name {name!r}")
            setup.adjust(handler, options)
    else:
        for kind in "formatter", "filter", "handler":
            for name in config.get(kind + "s", ()):
                setup.get(kind, name)
        below_named = tuple(name + "." for name in loggers)
        for name, old in logging.Logger.manager.loggerDict.items():
            if isinstance(old, logging.Logger) and name not in loggers:
                if name.startswith(below_named):
                    old.level, old.handlers, old.propagate = logging.NOTSET, [], True
                else:
                    old.disabled = config.get("disable_existing_loggers", True)
    for name, options in loggers.items():
        setup.logger(name, options)
    if config.get("root"):
        setup.logger(None, config["root"])
