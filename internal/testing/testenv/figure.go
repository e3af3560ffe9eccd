package testenv

// DrawFigure is one line of Python that leaves a figure open, whose PNG ends with the text of the file "note".
// It stands in for matplotlib, which the spreadsheet example uses for real.
const DrawFigure = `import sys, types; ` +
	`figure = types.SimpleNamespace(savefig=lambda file, **_: file.write(b'\x89PNG\r\n\x1a\n' + open('note', 'rb').read())); ` +
	`sys.modules['matplotlib.pyplot'] = types.SimpleNamespace(get_fignums=lambda: [1], figure=lambda n: figure, close=lambda _: None)`
