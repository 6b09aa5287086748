"""Stands in for pydantic, which makes the OpenAPI document. Only the build needs that."""


def Field(description: str) -> str:
    return description
