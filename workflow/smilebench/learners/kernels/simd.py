"""Vectors of floats for Numba kernels.

LLVM's auto-vectoriser does not keep several accumulators in registers, and cannot vectorise libm's exp.
These intrinsics say it outright; LLVM lowers them to whatever the processor has. Nothing checks bounds:
an array that is loaded from is C-contiguous, with its last axis padded to a multiple of the vector's length.

A vector of float64 has LANES lanes, or WIDE if it comes from `load_wide` or `repeat_wide`. One of float32 has twice as
many, so code for either precision asks `lanes_of` or `wide_of`. Vectors take `+`, `-`, `*`, `/` and comparisons, with
each other or with a float. The shorter operand is repeated to the length of the longer.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import extending, types

from .compile import item_address, targets_avx512

intrinsic: Any = extending.intrinsic  # untyped, since callers leave out an intrinsic's first argument

LANES = 8
SINGLES = 2 * LANES  # the lanes of float32
# Four accumulators of WIDE lanes fill half the registers, both with AVX-512 and with AVX2.
WIDE = 4 * LANES if targets_avx512() else LANES
FAR = 1e300  # stands in for infinity where 0 * infinity could arise; in float32 it is infinite


class _Lanes(types.Type):
    """Numba's type for `count` values that share a register."""

    def __init__(self, count: int, precision: types.Float) -> None:
        super().__init__(f"{type(self).__name__}{count}{precision}")
        self.count, self.precision = count, precision


class _Vector(_Lanes):
    """Lanes of floats."""


class _Mask(_Lanes):
    """Lanes of one bit: the outcome of a comparison between floats of that precision."""


@extending.register_model(_Vector)
@extending.register_model(_Mask)
class _LanesModel(extending.models.PrimitiveModel):
    """Tells Numba to hold lanes as one of LLVM's vectors."""

    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        element = ir.IntType(1) if isinstance(lanes, _Mask) else manager.lookup(lanes.precision).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _vector_of(precision: types.Float, doubles: int = LANES) -> _Vector:
    """The vector that takes the room of so many float64."""
    return _Vector(doubles * 64 // precision.bitwidth, precision)


def _pick(builder: Any, lanes: Any, positions: list[int], more_lanes: Any = None) -> Any:
    return builder.shuffle_vector(lanes, more_lanes or lanes, ir.VectorType(ir.IntType(32), len(positions))(positions))


def _as_lanes(context: Any, builder: Any, value: Any, value_type: Any, wanted: _Lanes) -> Any:
    if not isinstance(value_type, _Lanes):
        scalar = context.cast(builder, value, value_type, wanted.precision)
        value = builder.insert_element(ir.VectorType(scalar.type, 1)(ir.Undefined), scalar, ir.IntType(32)(0))
    if value.type.count == wanted.count:
        return value
    return _pick(builder, value, [position % value.type.count for position in range(wanted.count)])


def _longest(*operands: Any) -> _Lanes:
    lanes = [operand for operand in operands if isinstance(operand, _Lanes)]
    return max(lanes, key=lambda each: each.count, default=_vector_of(types.float64))


def _on_lanes(emit: Callable[..., Any]) -> Callable[..., Any]:
    """A code generator. `emit` gets the builder and the operands, as vectors of one length."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        longest = _longest(signature.return_type, *signature.args)
        typed = zip(values, signature.args, strict=True)
        return emit(builder, *(_as_lanes(context, builder, *operand, longest) for operand in typed))

    return generate


def _lanewise(emit: Callable[..., Any], *operands: Any) -> tuple[Any, Any]:
    """The signature and code of an intrinsic that returns a vector."""
    longest = _longest(*operands)
    return _Vector(longest.count, longest.precision)(*operands), _on_lanes(emit)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array_type, *index_types = signature.args[:3]
    indices = [context.cast(builder, *index, types.intp) for index in zip(values[1:3], index_types, strict=True)]
    return item_address(context, builder, array_type, values[0], indices)


def _call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    """Call one of LLVM's own functions."""
    if name not in builder.module.globals:
        ir.Function(builder.module, ir.FunctionType(result, [operand.type for operand in operands]), name)
    return builder.call(builder.module.globals[name], operands)


def _call_lanewise(builder: Any, name: str, *operands: Any) -> Any:
    kind = operands[0].type
    return _call(builder, f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}", kind, *operands)


def _is_matrix(array: Any, layouts: str = "C") -> bool:
    is_array = isinstance(array, types.Array)
    return is_array and isinstance(array.dtype, types.Float) and array.ndim == 2 and array.layout in layouts


def _vectors_of(doubles: int) -> tuple[Any, Any, Any, Any]:
    """The ways to make a vector that takes the room of so many float64, and to ask its length."""

    @intrinsic
    def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
        """The vector from matrix[row, column] on."""

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            address = _address(context, builder, signature, values)
            pointer = context.get_value_type(signature.return_type).as_pointer()
            return builder.load(builder.bitcast(address, pointer), align=4)

        return (_vector_of(matrix.dtype, doubles)(matrix, row, column), generate) if _is_matrix(matrix) else None

    @intrinsic
    def repeat(_: Any, value: Any) -> Any:
        """The value in every lane, as float64."""
        return _vector_of(types.float64, doubles)(value), _on_lanes(lambda builder, lanes: lanes)

    @intrinsic
    def zeros(_: Any, array: Any) -> Any:
        """0 in every lane, in the array's precision."""
        vector = _vector_of(array.dtype, doubles)
        return vector(array), lambda context, *_: context.get_value_type(vector)(None)

    @intrinsic
    def length(_: Any, array: Any) -> Any:
        """The number of lanes in the array's precision, as a constant."""
        count = _vector_of(array.dtype, doubles).count
        return types.intp(array), lambda context, *_: context.get_constant(types.intp, count)

    return load, repeat, zeros, length


load, repeat, zeros, lanes_of = _vectors_of(LANES)
load_wide, repeat_wide, wide_zeros, wide_of = _vectors_of(WIDE)


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, vector: Any) -> Any:
    """matrix[row, column : column + len(vector)] = vector"""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values)
        builder.store(values[3], builder.bitcast(address, values[3].type.as_pointer()), align=4)

    fits = _is_matrix(matrix) and isinstance(vector, _Vector) and vector.precision == matrix.dtype
    return (types.void(matrix, row, column, vector), generate) if fits else None


@intrinsic
def entry(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column] in every lane, without Numba's test for negative indices."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        value = builder.load(_address(context, builder, signature, values))
        return _as_lanes(context, builder, value, matrix.dtype, signature.return_type)

    return (_vector_of(matrix.dtype)(matrix, row, column), generate) if _is_matrix(matrix, "CFA") else None


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Begin to bring matrix[row, column] from memory into the second cache, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, values), ir.IntType(8).as_pointer())
        for_reading, cache, is_data = map(ir.IntType(32), (0, 2, 1))
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, for_reading, cache, is_data)

    return (types.void(matrix, row, column), generate) if _is_matrix(matrix) else None


def _emit_fma(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return _call_lanewise(builder, "fmuladd", a, b, c)


@intrinsic
def sqrt(_: Any, vector: Any) -> Any:
    """The square root of each lane."""
    return _lanewise(lambda builder, x: _call_lanewise(builder, "sqrt", x), vector)


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c"""
    return _lanewise(_emit_fma, a, b, c)


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    """`chosen` in the lanes where the mask is set, and `otherwise` in the rest."""
    return _lanewise(ir.IRBuilder.select, mask, chosen, otherwise)


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Any:
    """The larger of the two in each lane; b where either is NaN."""
    return _lanewise(lambda builder, x, y: builder.select(builder.fcmp_ordered(">", x, y), x, y), a, b)


@intrinsic
def bits(_: Any, mask: Any) -> Any:
    """A comparison's outcome as an integer; bit i is lane i."""

    def emit(builder: Any, lanes: Any) -> Any:
        return builder.zext(builder.bitcast(lanes, ir.IntType(lanes.type.count)), ir.IntType(64))

    return types.int64(mask), _on_lanes(emit)


@intrinsic
def lowest_bit(_: Any, value: Any) -> Any:
    """The position of the lowest set bit, of an integer other than 0."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(1))

    return types.int64(types.int64), generate


@intrinsic
def lane(_: Any, vector: Any, position: Any) -> Any:
    """vector[position]"""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.extract_element(*values)

    return vector.precision(vector, types.int64), generate


def _emit_part_sums(builder: Any, lanes: Any, parts: int) -> Any:
    """The sum of each of the vector's equal parts, by adding its halves until one lane is left."""
    while (half := lanes.type.count // parts // 2) > 0:
        low = [position for position in range(lanes.type.count) if position % (2 * half) < half]
        lanes = builder.fadd(_pick(builder, lanes, low), _pick(builder, lanes, [position + half for position in low]))
    return lanes


@intrinsic
def lane_sum(_: Any, vector: Any) -> Any:
    """The sum of all lanes."""

    def emit(builder: Any, lanes: Any) -> Any:
        return builder.extract_element(_emit_part_sums(builder, lanes, 1), ir.IntType(32)(0))

    return vector.precision(vector), _on_lanes(emit)


@intrinsic
def join(_: Any, low: Any, high: Any) -> Any:
    """Two vectors of one length, end to end."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _pick(builder, values[0], list(range(2 * low.count)), values[1])

    return _Vector(2 * low.count, low.precision)(low, low), generate


def _add_to(builder: Any, address: Any, value: Any) -> None:
    address = builder.bitcast(address, value.type.as_pointer())
    builder.store(builder.fadd(builder.load(address, align=4), value), address, align=4)


@intrinsic
def add_part_sums(_: Any, matrix: Any, row: Any, column: Any, vector: Any, limit: Any) -> Any:
    """matrix[row, column + p] += lane_sum(part p), for the vector's narrow parts with p < limit."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        parts = vector.count // _vector_of(vector.precision).count
        sums = _emit_part_sums(builder, values[3], parts)
        first, room = _address(context, builder, signature, values), values[4]
        with builder.if_else(builder.icmp_signed(">=", room, room.type(parts)), likely=True) as (whole, ragged):
            with whole:
                _add_to(builder, first, sums)
            with ragged:
                for part in map(room.type, range(parts - 1)):
                    with builder.if_then(builder.icmp_signed("<", part, room)):
                        _add_to(builder, builder.gep(first, [part]), builder.extract_element(sums, part))

    return (types.void(matrix, row, column, vector, types.intp), generate) if _is_matrix(matrix) else None


class _Format(NamedTuple):
    """What `exp` must know of a precision."""

    bits: int
    mantissa: int
    bias: int
    ln2: tuple[float, float]  # in two parts, so that k times the first is exact
    degree: int  # of the Taylor polynomial that reaches rounding error
    lowest: float


_FORMATS = {
    "f64": _Format(64, 52, 1023, (0.6931471803691238, 1.9082149292705877e-10), 12, -600.0),
    "f32": _Format(32, 23, 127, (0.693359375, math.log(2) - 0.693359375), 6, -60.0),
}


def _emit_exp(builder: Any, x: Any) -> Any:
    """exp(x) = 2^k exp(r), with |r| <= ln(2) / 2."""
    form = _FORMATS[x.type.element.intrinsic_name]

    def constant(value: float) -> Any:
        return x.type([value] * x.type.count)

    rounder = constant(1.5 * 2**form.mantissa + form.bias)  # adding it leaves k, with the bias, in the low bits
    rounded = _emit_fma(builder, x, constant(1 / math.log(2)), rounder)
    k = builder.fsub(rounded, rounder)
    r = x
    for part_of_ln2 in form.ln2:
        r = _emit_fma(builder, k, constant(-part_of_ln2), r)
    square = builder.fmul(r, r)
    halves = []  # even and odd powers apart: two short dependency chains in place of one long one
    for degree in (form.degree, form.degree - 1):
        half = constant(1 / math.factorial(degree))
        for power in range(degree - 2, -1, -2):
            half = _emit_fma(builder, half, square, constant(1 / math.factorial(power)))
        halves.append(half)
    integers = ir.VectorType(ir.IntType(form.bits), x.type.count)
    two_to_k = builder.shl(builder.bitcast(rounded, integers), integers([form.mantissa] * x.type.count))
    value = builder.fmul(_emit_fma(builder, halves[1], r, halves[0]), builder.bitcast(two_to_k, x.type))
    return builder.select(builder.fcmp_ordered("<", x, constant(form.lowest)), constant(0.0), value)


@intrinsic
def exp(_: Any, vector: Any) -> Any:
    """The exponential of arguments up to 700, or 88 in float32.

    Below -600, or -60 in float32, it is 0, which keeps slow subnormals out.
    """
    return _lanewise(_emit_exp, vector)


def _define(operation: Any, result: type[_Lanes], emit: Callable[..., Any]) -> None:
    def result_type(a: Any, b: Any) -> _Lanes | None:
        longest = _longest(a, b)
        return result(longest.count, longest.precision) if isinstance(a, _Vector) or isinstance(b, _Vector) else None

    extending.type_callable(operation)(lambda context: result_type)
    for operands in ((_Vector, _Vector), (_Vector, types.Any), (types.Any, _Vector)):
        extending.lower_builtin(operation, *operands)(_on_lanes(emit))


for _name, _instruction in (("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv")):
    for _prefix in ("", "i"):
        _define(getattr(operator, _prefix + _name), _Vector, getattr(ir.IRBuilder, _instruction))
for _name, _symbol in (("lt", "<"), ("le", "<="), ("gt", ">"), ("eq", "==")):
    _define(getattr(operator, _name), _Mask, lambda builder, a, b, op=_symbol: builder.fcmp_ordered(op, a, b))
