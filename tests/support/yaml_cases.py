"""YAML with the value that kubectl reads from it. One test holds us to these, and another kubectl."""

VALUES = {
    **dict.fromkeys(["y", "Y", "yes", "ON", "True", "!!bool 'yes'"], True),
    **dict.fromkeys(["n", "No", "off", "FALSE"], False),
    **dict.fromkeys(["", "~", "Null", "!!null ''"], None),
    **{text: text for text in ["yEs", "2024-01-02", "2024-01-02T03:04:05Z", "12:30:45", "1.2.3", "=", "<<"]},
    **{text: text for text in ["0x", "1e", "1e999", "500m", "1Gi", "_1", ".", "+"]},
    **{text: text for text in ["._5", "inf", "٣", "0x1p4"]},
    **dict.fromkeys(["010", "0o10", "0O10", "0x8", "0b1000", "0_1__0"], 8),
    **dict.fromkeys(["08", "+8", "8.", "8.0", "0.8e1", "8_"], 8),
    **dict.fromkeys(["1_000", "1e3", "1E+3", "!!int '1000'", "!!float 1000"], 1000),
    **dict.fromkeys([".5", "5e-1", "+.5", "0.5_0"], 0.5),
    **dict.fromkeys(["'010'", '"010"', "!!str 010", "!own 010", "!!binary MDEw"], "010"),
    "-0x10": -16,
    "0644": 420,
    "2.10": 2.1,
    "9223372036854775807": 2**63 - 1,
    "1234567890123456789.0": 1234567890123456800,
    "1e30": 1e30,
    "{1: a, 0x10: b, 1.50: c, 2.0: d, y: e, off: f}": {
        "1": "a", "16": "b", "1.5": "c", "2": "d", "true": "e", "false": "f",
    },
    "{3.14159265358979: a, 1234567.0: b, 0.00001: c, .inf: d, 2024-01-02: e, 1e300: d}": {
        "3.1415927": "a", "1.234567e+06": "b", "1e-05": "c", ".inf": "d", "2024-01-02": "e",
    },
    "{a: 1, a: 2}": {"a": 2},
    "[&x {a: 1, b: 1}, {<<: *x, a: 2}]": [{"a": 1, "b": 1}, {"a": 2, "b": 1}],
    "[&x {a: 1}, {a: 2, <<: *x}]": [{"a": 1}, {"a": 1}],
    "{<<: [{a: 1}, {a: 2, b: 2}]}": {"a": 1, "b": 2},
    "{'<<': {a: 1}}": {"<<": {"a": 1}},
    "[&x 1, *x, &x 2, *x]": [1, 1, 2, 2],
    "[&x k, {*x : v}]": ["k", {"k": "v"}],
    "|\r\n  a\r\n  b\r\n": "a\nb\n",
}  # fmt: skip

REFUSED = {
    ".inf": "no infinity",
    ".nan": "no infinity or NaN",
    "{~: a}": "a key must be",
    "{[a]: b}": "a key must be",
    "!!int x": "not of type !!int",
    "{<<: 1}": "takes a mapping",
    "*nowhere": "no complete anchor",
    "&x [*x]": "no complete anchor",
    "a: b": "mapping values are not allowed",
    "\x01": "U\\+0001",
}
