// Package datetime is Python's datetime module.
package datetime

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/civil"
)

var (
	dateType     = object.NewType("datetime.date", nil, object.Subclassable)
	dateTimeType = object.NewType("datetime.datetime", dateType, object.Subclassable)
	timeType     = object.NewType("datetime.time", nil, object.Subclassable)
	deltaType    = object.NewType("datetime.timedelta", nil, object.Subclassable)
	timezoneType = object.NewType("datetime.timezone", TZInfoType, 0)

	// TZInfoType is datetime.tzinfo.
	TZInfoType = object.NewType("datetime.tzinfo", nil, object.Subclassable)
)

func init() {
	dateType.Define(defineDate)
	dateTimeType.Define(defineDateTime)
	timeType.Define(defineTime)
	deltaType.Define(defineDelta)
	TZInfoType.Define(defineTZInfo)
	timezoneType.Define(defineTimezone)
	object.RegisterModule(&object.ModuleSpec{Name: "datetime", Define: func(d *object.ModuleDef) {
		d.Doc("Dates, times of day, durations and time zones.")
		d.Type(dateType, dateTimeType, timeType, deltaType, TZInfoType, timezoneType)
		d.Value("MINYEAR", object.Int(1))
		d.Value("MAXYEAR", object.Int(civil.MaxYear))
		d.Value("UTC", object.Ref(utc))
		d.Exports("date", "datetime", "time", "timedelta", "timezone", "tzinfo", "MINYEAR", "MAXYEAR", "UTC")
	}})
}

type freezable interface {
	object.Object
	Freeze()
}

func frozen[T freezable](o T) T {
	o.Freeze()
	return o
}

func defineRange(d *object.TypeDef, least, greatest freezable, resolution *delta) {
	d.Value("min", object.Ref(frozen(least)))
	d.Value("max", object.Ref(frozen(greatest)))
	d.Value("resolution", object.Ref(frozen(resolution)))
}

func intGetter[T object.Object](d *object.TypeDef, name string, get func(T) int) {
	d.Getter(name, func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Int(get(object.Self[T](self))), nil
	})
}

func wrongArgument(function string, position int, want string, v object.Value) error {
	return object.TypeErrorf("%s() argument %d must be %s, not %s", function, position, want, civil.ArgumentType(v))
}
