"""Makes a plan a method, which returns its result on a `Recite` and a coroutine on an `AsyncRecite`."""

import functools
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

from recite_client.calls import Listing, Plan
from recite_client.drivers import Awaiting, Blocking, Driver

D = TypeVar("D", bound=Driver)
P = ParamSpec("P")
T = TypeVar("T")


class Resource(Generic[D]):
    def __init__(self, driver: D) -> None:
        self._driver = driver


class operation(Generic[P, T]):
    def __init__(self, plan: Callable[Concatenate[Any, P], Plan[T]]) -> None:
        self.__doc__ = plan.__doc__
        self._method = functools.wraps(plan)(lambda self, *args, **named: self._driver.run(plan(self, *args, **named)))

    @overload
    def __get__(self, resource: None, owner: type) -> Self: ...
    @overload
    def __get__(self, resource: Resource[Blocking], owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, resource: Resource[Awaiting], owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, resource: Resource[Any] | None, owner: type) -> Any:
        return self if resource is None else MethodType(self._method, resource)


class listing(Generic[P, T]):
    """The method returns an iterator, which fetches each page as the loop reaches it."""

    def __init__(self, plan: Callable[Concatenate[Any, P], Listing[T]]) -> None:
        self.__doc__ = plan.__doc__
        self._method = functools.wraps(plan)(
            lambda self, *args, **named: self._driver.iterate(plan(self, *args, **named))
        )

    @overload
    def __get__(self, resource: None, owner: type) -> Self: ...
    @overload
    def __get__(self, resource: Resource[Blocking], owner: type) -> Callable[P, Iterator[T]]: ...
    @overload
    def __get__(self, resource: Resource[Awaiting], owner: type) -> Callable[P, AsyncIterator[T]]: ...
    def __get__(self, resource: Resource[Any] | None, owner: type) -> Any:
        return self if resource is None else MethodType(self._method, resource)
