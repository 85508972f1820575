"""Turns a bot's options into arguments of its class."""

from __future__ import annotations

from arena_channel import Declined


def read_options(bot: type, given: dict[str, str]) -> dict[str, object]:
    """The options as arguments of the class, each of the type of its default."""
    if not given:
        return {}
    import inspect

    parameters = inspect.signature(bot).parameters.values()
    defaults = {each.name: each.default for each in parameters}
    if not any(each.kind == each.VAR_KEYWORD for each in parameters):
        for key in (key for key in given if key not in defaults):
            valid = (
                f"the valid ones are {', '.join(defaults)}" if defaults else "there are no options"
            )
            raise Declined(f"unknown option `{key}`; {valid}")
    return {key: convert(key, text, defaults.get(key)) for key, text in given.items()}


def convert(key: str, text: str, default: object) -> object:
    try:
        if isinstance(default, bool):
            return {"true": True, "false": False}[text.lower()]
        return type(default)(text) if isinstance(default, (int, float)) else text
    except (KeyError, ValueError):
        wanted = {bool: "true or false", int: "a whole number"}.get(type(default), "a number")
        raise Declined(f"`{key}={text}` is not allowed: it takes {wanted}") from None
