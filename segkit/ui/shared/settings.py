"""Controls for a model's settings, built from what the model declares."""

from collections.abc import Mapping
from typing import Any

import streamlit as st
from msgspec import inspect

from segkit import models


def controls(model: str, values: Mapping[str, Any], key: str) -> dict[str, Any]:
    """Draw the settings of `model`, and return those that differ from their defaults."""
    info = inspect.type_info(models.model_class(model).settings_type)
    assert isinstance(info, inspect.StructType)
    chosen = {}
    for field in info.fields:
        value = _control(field, values.get(field.name, field.default), f"{key} {model} {field.name}")
        if value != field.default:
            chosen[field.name] = value
    return chosen


def _control(field: inspect.Field, value: Any, key: str) -> Any:
    about = field.type if isinstance(field.type, inspect.Metadata) else inspect.Metadata(field.type)
    shape, described, extra = about.type, about.extra_json_schema or {}, about.extra or {}
    label = field.name.replace("_", " ").capitalize()
    common: dict[str, Any] = {"key": key, "help": described.get("description")}
    choices = list(shape.values if isinstance(shape, inspect.LiteralType) else extra.get("choices", ()))
    if choices:
        choices += [value] if value not in choices else []
        return st.selectbox(label, choices, choices.index(value), **common)
    if isinstance(shape, inspect.BoolType):
        return st.checkbox(label, value, **common)
    if isinstance(shape, inspect.IntType | inspect.FloatType):
        number = int if isinstance(shape, inspect.IntType) else float
        low, high = (None if bound is None else number(bound) for bound in (shape.ge, shape.le))
        return st.number_input(label, low, high, None if value is None else number(value), **common)
    return (st.text_area if extra.get("multiline") else st.text_input)(label, value, **common)
