"""Explicit SIMD vectors for kernels. All of the package's LLVM plumbing is in this file.

A vector is a fixed number of *lanes* of one number type, held in registers:

    LANES = lanes(np.float32)                     # a constant, outside the kernel

    total = splat(np.float32(0), LANES)           # inside a kernel
    for i in range(0, len(x), LANES):
        total = total + abs(load(x, i, LANES) - load(y, i, LANES))
    return sum_lanes(total)

`+ - * & | ^ << >> ~ abs min max` and the comparisons work lane by lane. One operand may be a
scalar, which is cast to the lanes' type. Integers wrap. A comparison gives a mask, for `where`
and `mask_bits`. These are LLVM's portable vectors: a vector wider than a register becomes
several registers, and an operation that the CPU lacks becomes several instructions.

Nothing here checks bounds, and the functions can be called from kernels only.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike

# Numba's type stubs do not know that callers leave out an intrinsic's first parameter.
intrinsic: Any = extending.intrinsic


def _cpu_features() -> list[str]:
    """What the CPU that Numba compiles for can do, as in "+avx2"."""
    settings = vars(numba.config)
    if (chosen := settings.get("CPU_FEATURES")) is not None:
        return chosen.split(",")
    try:
        features = binding.get_host_cpu_features().flatten().split(",")
    except RuntimeError:  # LLVM cannot tell on some Arm systems.
        return []
    return [name for name in features if settings.get("ENABLE_AVX") or "avx" not in name]


_FEATURES = _cpu_features()
REGISTER_BYTES = 64 if "+avx512f" in _FEATURES else 32 if "+avx2" in _FEATURES else 16
REGISTER_COUNT = 16 if "+sse2" in _FEATURES and "+avx512f" not in _FEATURES else 32
HAS_VECTOR_POPCOUNT = "+avx512vpopcntdq" in _FEATURES


def lanes(dtype: DTypeLike) -> int:
    """How many numbers of this type fill one register of the CPU that we compile for."""
    return REGISTER_BYTES // np.dtype(dtype).itemsize


def aligned_empty(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """Like `np.empty`, but starting on a cache line, so that no load straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.empty(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(shape)


class Vector(types.Type):
    """Numba's type for `count` lanes of `dtype`."""

    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Vector({dtype} x {count})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.count))


def _is_float(kind: Any) -> bool:
    return isinstance(getattr(kind, "dtype", kind), types.Float)


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    """Call `llvm.<name>`, in the version for the type of its first argument."""
    kind = args[0].type
    suffix = getattr(kind, "element", kind).intrinsic_name
    if isinstance(kind, ir.VectorType):
        suffix = f"v{kind.count}{suffix}"
    signature = ir.FunctionType(result, [arg.type for arg in args])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.{suffix}")
    return builder.call(function, args)


def _shuffle(builder: Any, value: Any, order: list[int], second: Any = None) -> Any:
    indices = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), order)
    return builder.shuffle_vector(value, second or value, indices)


def _as_vector(context: Any, builder: Any, value: Any, kind: Any, vector: Vector) -> Any:
    if isinstance(kind, Vector):
        return value
    lane = context.cast(builder, value, kind, vector.dtype)
    single = ir.Constant(ir.VectorType(lane.type, 1), None)
    single = builder.insert_element(single, lane, ir.IntType(32)(0))
    return _shuffle(builder, single, [0] * vector.count)


def _common_vector(*kinds: Any) -> Vector | None:
    """The one vector type among operands that are otherwise scalars."""
    vectors = {kind for kind in kinds if not isinstance(kind, types.Number)}
    vector = vectors.pop() if len(vectors) == 1 else None
    return vector if isinstance(vector, Vector) else None


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: Vector) -> Any:
    """A pointer to `array[index]`, where the index is a flat position or a tuple."""
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, args[0])
    if isinstance(index_type, types.BaseTuple):
        parts = zip(cgutils.unpack_tuple(builder, args[1]), signature.args[1], strict=True)
        index = [context.cast(builder, part, kind, types.intp) for part, kind in parts]
        pointer = cgutils.get_item_pointer(context, builder, array_type, array, index)
    else:
        pointer = builder.gep(array.data, [context.cast(builder, args[1], index_type, types.intp)])
    return builder.bitcast(pointer, context.get_value_type(vector).as_pointer())


# Making and storing vectors


@intrinsic(prefer_literal=True)
def lanes_in(_: Any, array: Any, registers: Any) -> Any:
    """How many of this array's numbers fill so many registers: a constant, for any dtype."""
    if not isinstance(registers, types.IntegerLiteral):
        return None
    count = registers.literal_value * lanes(str(array.dtype))
    return types.literal(count)(array, registers), lambda *_: ir.IntType(64)(count)


@intrinsic
def lane_bits(_: Any, vector: Any) -> Any:
    """The size of one lane: 32 for float32."""
    return types.int64(vector), lambda *_: ir.IntType(64)(vector.dtype.bitwidth)


@intrinsic(prefer_literal=True)
def zeros(_: Any, array: Any, count: Any) -> Any:
    """`count` zeros of this array's dtype."""
    if not isinstance(count, types.IntegerLiteral):
        return None
    vector = Vector(array.dtype, count.literal_value)
    return vector(array, count), lambda context, *_: context.get_value_type(vector)(None)


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, index: Any, count: Any) -> Any:
    """`count` neighbours in a C-contiguous array, from a flat position or an index tuple."""
    if not isinstance(count, types.IntegerLiteral) or array.layout != "C":
        return None
    vector = Vector(array.dtype, count.literal_value)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, vector), align=1)

    return vector(array, index, count), build


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write the lanes where `load` would read them."""
    if array.dtype != vector.dtype or array.layout != "C" or not array.mutable:
        return None

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args, vector), align=1)

    return types.void(array, index, vector), build


@intrinsic(prefer_literal=True)
def splat(_: Any, value: Any, count: Any) -> Any:
    """`count` copies of a scalar."""
    if not isinstance(count, types.IntegerLiteral):
        return None
    vector = Vector(types.unliteral(value), count.literal_value)

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return _as_vector(context, builder, args[0], value, vector)

    return vector(value, count), build


@intrinsic
def convert(_: Any, vector: Any, dtype: Any) -> Any:
    """Each lane cast to another type, as in `convert(v, np.float64)`."""
    source, result = vector.dtype, Vector(dtype.dtype, vector.count)
    target = result.dtype
    wider = target.bitwidth > source.bitwidth
    if _is_float(source) and _is_float(target):
        cast = "fpext" if wider else "fptrunc"
    elif _is_float(source):
        cast = "fptosi" if target.signed else "fptoui"
    elif _is_float(target):
        cast = "sitofp" if source.signed else "uitofp"
    else:
        cast = ("sext" if source.signed else "zext") if wider else "trunc"

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return getattr(builder, cast)(args[0], context.get_value_type(result))

    return result(vector, dtype), build


@intrinsic
def reinterpret(_: Any, vector: Any, dtype: Any) -> Any:
    """The same bits as lanes of another type, like NumPy's `view`."""
    result = Vector(dtype.dtype, vector.count * vector.dtype.bitwidth // dtype.dtype.bitwidth)

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.bitcast(args[0], context.get_value_type(result))

    return result(vector, dtype), build


# Lane by lane


def _define(function: Any, emit: Callable[..., Any], *, gives_mask: bool = False) -> None:
    """Teach Numba a binary `function`, as `emit(builder, dtype, left, right)`."""

    def result_type(left: Any, right: Any) -> Vector | None:
        vector = _common_vector(left, right)
        return Vector(types.boolean, vector.count) if vector and gives_mask else vector

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector: Any = _common_vector(*signature.args)
        pairs = zip(args, signature.args, strict=True)
        return emit(
            builder, vector.dtype, *(_as_vector(context, builder, *p, vector) for p in pairs)
        )

    type_callable(function)(lambda _: result_type)
    for operands in (Vector, Vector), (Vector, types.Number), (types.Number, Vector):
        lower_builtin(function, *operands)(build)


def _arithmetic(name: str) -> Callable[..., Any]:
    def emit(builder: Any, dtype: Any, left: Any, right: Any) -> Any:
        if _is_float(dtype):
            return getattr(builder, f"f{name}")(left, right)
        signed_shift = name == "lshr" and dtype.signed
        return getattr(builder, "ashr" if signed_shift else name)(left, right)

    return emit


def _comparison(symbol: str) -> Callable[..., Any]:
    def emit(builder: Any, dtype: Any, left: Any, right: Any) -> Any:
        if _is_float(dtype):
            return builder.fcmp_ordered(symbol, left, right)
        return (builder.icmp_signed if dtype.signed else builder.icmp_unsigned)(symbol, left, right)

    return emit


def _choice(symbol: str) -> Callable[..., Any]:
    compare = _comparison(symbol)
    return lambda builder, dtype, a, b: builder.select(compare(builder, dtype, a, b), a, b)


for _name in "add", "sub", "mul", "and_", "or_", "xor", "lshift", "rshift":
    _emit = _arithmetic({"lshift": "shl", "rshift": "lshr"}.get(_name, _name))
    _define(getattr(operator, _name), _emit)
    _define(getattr(operator, f"i{_name.rstrip('_')}"), _emit)
for _name, _symbol in dict(lt="<", le="<=", gt=">", ge=">=", eq="==", ne="!=").items():  # noqa: C408
    _define(getattr(operator, _name), _comparison(_symbol), gives_mask=True)
_define(min, _choice("<"))
_define(max, _choice(">"))

for _function in abs, operator.invert:
    type_callable(_function)(lambda _: lambda value: value if isinstance(value, Vector) else None)


@lower_builtin(abs, Vector)
def _absolute(_: Any, builder: Any, signature: Any, args: Any) -> Any:
    if _is_float(signature.args[0]):
        return _call(builder, "fabs", args[0].type, args[0])
    return _call(builder, "abs", args[0].type, args[0], cgutils.false_bit)


@lower_builtin(operator.invert, Vector)
def _invert(_: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.not_(args[0])


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """`a * b + c` on floats, in one instruction where the CPU has it."""
    vector: Any = _common_vector(a, b, c)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = zip(args, signature.args, strict=True)
        values = [_as_vector(context, builder, *pair, vector) for pair in pairs]
        return _call(builder, "fmuladd", values[0].type, *values)

    return vector(a, b, c), build


@intrinsic
def multiply_pairs(_: Any, left: Any, right: Any) -> Any:
    """Read each lane as two halves, multiply half by half, and add the lane's two products.

    Halves of int32 are signed. Halves of int16 are unsigned in `left` and signed in `right`, and
    their sums must fit in 16 bits. x86 has one instruction for each; other CPUs take a few.
    """
    half, wide = left.dtype.bitwidth // 2, "+avx512bw" in _FEATURES
    step = (256 if wide else 128) // half
    names = {
        8: ("avx2.pmadd.ub.sw", "avx512.pmaddubs.w.512"),
        16: ("avx2.pmadd.wd", "avx512.pmaddw.d.512"),
    }

    def portable(_: Any, builder: Any, _signature: Any, high: Any) -> Any:
        shift = high[0].type([half] * left.count)
        low = [builder.shl(arg, shift) for arg in high]
        extend_left = builder.lshr if half == 8 else builder.ashr
        factors = [(extend_left(a, shift), builder.ashr(b, shift)) for a, b in (low, high)]
        return builder.add(*(builder.mul(*pair) for pair in factors))

    def x86(_: Any, builder: Any, _signature: Any, args: Any) -> Any:
        register = ir.VectorType(ir.IntType(half), 2 * step)
        kind = ir.FunctionType(ir.VectorType(ir.IntType(2 * half), step), [register, register])
        name = f"llvm.x86.{names[half][wide]}"
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        parts = []
        for start in range(0, left.count, step):
            pieces = (_shuffle(builder, arg, [*range(start, start + step)]) for arg in args)
            parts.append(builder.call(function, [builder.bitcast(p, register) for p in pieces]))
        while len(parts) > 1:  # Join neighbours until one vector is left.
            first, second, *parts = parts
            parts.append(_shuffle(builder, first, [*range(2 * first.type.count)], second))
        return parts[0]

    fits_x86 = "+avx2" in _FEATURES and left.count in (step, 2 * step, 4 * step)
    return left(left, right), x86 if fits_x86 else portable


@intrinsic
def where(_: Any, mask: Any, if_true: Any, if_false: Any) -> Any:
    """Like `np.where`. One of the two values may be a scalar."""
    vector: Any = _common_vector(if_true, if_false)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = zip(args[1:], signature.args[1:], strict=True)
        return builder.select(args[0], *(_as_vector(context, builder, *p, vector) for p in pairs))

    return vector(mask, if_true, if_false), build


@intrinsic
def square_root(_: Any, vector: Any) -> Any:
    """The square root of each lane."""
    return vector(vector), lambda _c, builder, _s, args: _call(builder, "sqrt", args[0].type, *args)


@intrinsic
def popcount(_: Any, value: Any) -> Any:
    """The number of 1 bits in an integer, or in each lane."""
    return value(value), lambda _c, builder, _s, args: _call(builder, "ctpop", args[0].type, *args)


@intrinsic
def trailing_zeros(_: Any, value: Any) -> Any:
    """The position of the lowest 1 bit of an integer, or its width if it is zero."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return context.cast(builder, builder.cttz(args[0], cgutils.false_bit), value, types.int64)

    return types.int64(value), build


@intrinsic
def leading_zeros(_: Any, value: Any) -> Any:
    """The number of 0 bits above the highest 1 bit of an integer, in the integer's own type."""
    return value(value), lambda _c, builder, _s, args: builder.ctlz(args[0], cgutils.false_bit)


# Across lanes


@intrinsic
def mask_bits(_: Any, mask: Any) -> Any:
    """A mask of at most 64 lanes as an int64: bit i is lane i. Zero means that no lane is set."""

    def build(_: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(mask.count)), ir.IntType(64))

    return types.int64(mask), build


@intrinsic
def take_lanes(_: Any, vector: Any, places: Any) -> Any:
    """Like `np.take`: lane i of the result is lane `places[i]` of `vector`."""

    def portable(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = context.get_value_type(signature.return_type)(None)
        for lane in map(ir.IntType(32), range(places.count)):
            taken = builder.extract_element(args[0], builder.extract_element(args[1], lane))
            result = builder.insert_element(result, taken, lane)
        return result

    def x86(_: Any, builder: Any, _signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(args[0].type, [arg.type for arg in args])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx2.permd")
        return builder.call(function, args)

    eight_words = {Vector(types.int32, 8), Vector(types.uint32, 8)}
    fits_x86 = "+avx2" in _FEATURES and {vector, places} <= eight_words
    return Vector(vector.dtype, places.count)(vector, places), x86 if fits_x86 else portable


@intrinsic
def shift_lanes(_: Any, vector: Any, first: Any) -> Any:
    """Move each lane up by one. The scalar `first` comes in, and the last lane drops out."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        incoming = _as_vector(context, builder, args[1], first, vector)
        return _shuffle(builder, args[0], [vector.count, *range(vector.count - 1)], incoming)

    return vector(vector, first), build


@intrinsic
def last_lane(_: Any, vector: Any) -> Any:
    """The highest lane, as a scalar."""
    last = ir.IntType(32)(vector.count - 1)
    return vector.dtype(vector), lambda _c, builder, _s, args: builder.extract_element(*args, last)


def _fold(builder: Any, emit: Callable[..., Any], dtype: Any, value: Any, left: int) -> Any:
    """Fold the upper half of the lanes onto the lower, until only so many are `left`."""
    while (half := value.type.count // 2) >= left:
        halves = (_shuffle(builder, value, [*range(i, i + half)]) for i in (0, half))
        value = emit(builder, dtype, *halves)
    return value


def _reduction(emit: Callable[..., Any]) -> Any:
    """Combine all the lanes into a scalar. Their number must be a power of two."""

    def reduce_lanes(_: Any, vector: Any) -> Any:
        def build(_: Any, builder: Any, _signature: Any, args: Any) -> Any:
            value = _fold(builder, emit, vector.dtype, args[0], 1)
            return builder.extract_element(value, ir.IntType(32)(0))

        return None if vector.count & (vector.count - 1) else (vector.dtype(vector), build)

    return intrinsic(reduce_lanes)


sum_lanes = _reduction(_arithmetic("add"))
min_lane = _reduction(_choice("<"))
max_lane = _reduction(_choice(">"))


@intrinsic
def sum_lanes_of_four(_: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """The four `sum_lanes` as one vector, in far fewer steps. Needs a power of two, from 4 up."""
    add = _arithmetic("add")

    def add_neighbours(builder: Any, left: Any, right: Any) -> Any:
        """Each four lanes get two sums from `left` and two from `right`, as x86 does it."""
        count = left.type.count
        evens = [i + j for i in range(0, count, 4) for j in (0, 2, count, count + 2)]
        sides = (_shuffle(builder, left, [i + odd for i in evens], right) for odd in (0, 1))
        return add(builder, a.dtype, *sides)

    def build(_: Any, builder: Any, _signature: Any, args: Any) -> Any:
        values = [_fold(builder, add, a.dtype, arg, max(4, lanes(str(a.dtype)))) for arg in args]
        pairs = add_neighbours(builder, *values[:2]), add_neighbours(builder, *values[2:])
        return _fold(builder, add, a.dtype, add_neighbours(builder, *pairs), 4)

    fits = a == b == c == d and a.count >= 4 and not a.count & (a.count - 1)
    return (Vector(a.dtype, 4)(a, b, c, d), build) if fits else None


# Moving memory


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start fetching the cache line where `load` would read. Any index is safe, even a bad one."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        line = _address(context, builder, signature, args, Vector(types.uint8, 1))
        for_reading, into_second_level, as_data = map(ir.IntType(32), (0, 2, 1))
        operands = builder.bitcast(line, cgutils.voidptr_t), for_reading, into_second_level, as_data
        kind = ir.FunctionType(ir.VoidType(), [operand.type for operand in operands])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, operands)

    return types.void(array, index), build


@intrinsic
def transpose_square(_: Any, source: Any, corner: Any, target: Any) -> Any:
    """Copy the square of a 2-D array at `corner`, a register wide, transposed into `target`."""
    if source.dtype != target.dtype or {source.layout, target.layout} != {"C"}:
        return None
    side = lanes(str(source.dtype))
    vector, half = Vector(source.dtype, side), side // 2

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        first = _address(context, builder, signature, args, vector)
        strides = context.make_array(source)(context, builder, args[0]).strides
        stride = builder.extract_value(strides, 0)
        offsets = (builder.mul(stride, stride.type(row)) for row in range(side))
        rows = [builder.load(cgutils.pointer_add(builder, first, at), align=1) for at in offsets]
        zipped = [lane + other for lane in range(side) for other in (0, side)]
        orders = [ir.VectorType(ir.IntType(32), side)(zipped[at : at + side]) for at in (0, side)]
        for _ in range(half.bit_length()):  # Zipping the halves log2(side) times transposes.
            pairs = zip(rows[:half], rows[half:], strict=True)
            rows = [builder.shuffle_vector(a, b, order) for a, b in pairs for order in orders]
        out = builder.bitcast(
            context.make_array(target)(context, builder, args[2]).data, first.type
        )
        for row, value in enumerate(rows):
            builder.store(value, builder.gep(out, [ir.IntType(64)(row)]), align=1)

    return types.void(source, corner, target), build
