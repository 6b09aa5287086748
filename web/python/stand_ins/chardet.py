"""Stands in for chardet and its models. A browser is given only text, which reaches its files as UTF-8."""


def detect(data: bytes, **_: object) -> dict[str, str]:
    return {"encoding": "utf-8"}
