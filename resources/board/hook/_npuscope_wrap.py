"""Puts wrappers in the place of functions and methods, so that the application cannot tell."""

from __future__ import annotations

import sys

import npuscope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Function = Callable[..., Any]
    StaticMethod = staticmethod[..., Any]
else:
    StaticMethod = staticmethod

IMMUTABLE_TYPE = 1 << 8
HEAP_TYPE = 1 << 9
TYPE_FLAGS_WORD = 21  # The place of tp_flags in a PyTypeObject, in pointers.


def quietly(action: Function, *args: Any) -> Any:
    """For the hook's own work, whose failure is not the application's."""
    try:
        return action(*args)
    except Exception:
        return None


def hide_frame(error: BaseException) -> None:
    """Takes the catching frame out of the traceback. A bare `raise` does not put it back, from Python 3.11 on."""
    if error.__traceback__:
        error.__traceback__ = error.__traceback__.tb_next


class Builtin(StaticMethod):
    """Like a C function, and unlike a Python one, it does not bind to an object whose class holds it."""

    def __reduce__(self) -> str:
        return self.__func__.__name__

    def __repr__(self) -> str:
        return f"<built-in function {self.__func__.__name__}>"

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self

    if sys.version_info < (3, 10):
        # Only from then on is a staticmethod callable, and named like its function.
        __call__ = property(lambda self: self.__func__)

        def __getattr__(self, name: str) -> Any:
            return getattr(self.__func__, name)

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return type(len)


def replace(owner: Any, name: str, wrap: Function, *args: Any) -> None:
    """Puts `wrap(function, *args)` in the place of a module's function or a class's method, if there is one."""
    function = getattr(owner, name, None)
    if function is None:
        return
    is_class = isinstance(owner, type)
    is_class_method = is_class and isinstance(vars(owner).get(name), classmethod)
    if is_class_method:
        function = function.__func__
    wrapper = wrap(function, *args)
    for attribute in ("__module__", "__name__", "__qualname__", "__doc__"):
        if hasattr(function, attribute):
            setattr(wrapper, attribute, getattr(function, attribute))
    wrapper.__wrapped__ = function
    if is_class:
        set_method(owner, name, classmethod(wrapper) if is_class_method else wrapper)
    else:
        builtin = Builtin(wrapper)
        builtin.__module__, builtin.__doc__ = owner.__name__, wrapper.__doc__
        setattr(owner, name, builtin)


def set_method(owner: type, name: str, method: Any) -> None:
    """Distributions build OpenCV with immutable types, and instances of their subclasses crash when freed."""
    # Before Python 3.10, a type is immutable by not being on the heap.
    barrier = owner.__flags__ & IMMUTABLE_TYPE if sys.version_info >= (3, 10) else ~owner.__flags__ & HEAP_TYPE
    if not barrier:
        setattr(owner, name, method)
        return
    import ctypes

    flags = ctypes.c_ulong.from_address(id(owner) + TYPE_FLAGS_WORD * ctypes.sizeof(ctypes.c_void_p))
    if flags.value != owner.__flags__:
        return
    flags.value ^= barrier
    try:
        setattr(owner, name, method)
    finally:
        flags.value ^= barrier


def timed(function: Function, label: bytes | Callable[[Any], bytes]) -> Function:
    """Writes each call. A method's label may depend on its object."""
    current = npuscope.current

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        text = label if isinstance(label, bytes) else label(args[0] if args else None)
        start = current.thread.begin()
        try:
            return function(*args, **kwargs)
        except BaseException as error:
            hide_frame(error)
            raise
        finally:
            current.thread.end(start, text)

    return wrapper


TIMED_CODE = timed(print, b"").__code__


def preceded(function: Function, action: Callable[[], None]) -> Function:
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        action()
        try:
            return function(*args, **kwargs)
        except BaseException as error:
            hide_frame(error)
            raise

    return wrapper


def followed(function: Function, action: Function) -> Function:
    """Calls `action(result, args, kwargs)` after each call that returns."""

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        try:
            result = function(*args, **kwargs)
        except BaseException as error:
            hide_frame(error)
            raise
        quietly(action, result, args, kwargs)
        return result

    return wrapper
