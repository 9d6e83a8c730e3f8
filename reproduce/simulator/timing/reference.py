"""Lets compiled functions share a named tuple of many arrays through one pointer.

Numba passes a tuple as all its parts, and an array as seven words. With some thirty arrays, such calls
would take most of the time that it needs to compile the out-of-order core.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, register_model


class _Reference(types.Type):
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__("Reference")

    @property
    def key(self) -> Any:
        return self.target


@register_model(_Reference)
class _Pointer(models.PrimitiveModel):
    def __init__(self, manager: Any, reference: _Reference) -> None:
        super().__init__(manager, reference, manager.lookup(reference.target).get_value_type().as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):
    key = _Reference

    def generic_resolve(self, reference: _Reference, name: str) -> Any:
        return reference.target[reference.target.fields.index(name)]


@lower_getattr_generic(_Reference)
def _field(context: Any, builder: Any, reference: _Reference, pointer: Any, name: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, pointer, 0, reference.target.fields.index(name)))


def _copy(builder: Any, to: Any, source: Any, record: Any) -> None:
    cgutils.raw_memcpy(builder, to, source, cgutils.intp_t(1), record.size)


@intrinsic
def assign(typing: Any, to: Any, source: Any) -> Any:
    """Copy one record to another. Numba's own assignment would split the fields into bytes."""
    return types.none(to, source), lambda _, builder, __, records: _copy(builder, records[0], records[1], to)


@intrinsic
def by_reference(typing: Any, target: Any) -> Any:
    """A pointer with the fields of a named tuple. It is valid until the calling function returns.

    A field that is a record becomes a copy on the stack, which the compiler may keep in registers.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (fields,) = arguments
        for k, field in enumerate(target):
            if isinstance(field, types.Record):
                # Of the record's own type, an array of bytes, the copy would be kept byte by byte.
                size = -(-field.size // 8)
                words = cgutils.alloca_once(builder, context.get_value_type(types.int64), size=size)
                copy = builder.bitcast(words, context.get_value_type(field))
                _copy(builder, copy, builder.extract_value(fields, k), field)
                fields = builder.insert_value(fields, copy, k)
        return cgutils.alloca_once_value(builder, fields)

    return _Reference(target)(target), generate
