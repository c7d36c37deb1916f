package dev.jetbridge.types.bind;

import dev.jetbridge.ipc.ColumnBuilder;
import dev.jetbridge.ipc.buffer.LittleEndian;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One parameter's values in a batch, packed. They lie in blocks, so that a large batch grows without being copied. */
final class ParameterColumn {
    private static final int BLOCK_ROWS = 1024;
    private static final int PACKING_BITS = 5;
    private static final int PACKING_MASK = (1 << PACKING_BITS) - 1;

    private static final class Block {
        /** For each row, where its bytes end, and in the low bits its packing. */
        int[] cells;

        ByteBuffer bytes;

        /** The set of those that its rows have. */
        int packings;

        /** A row of {@link Packing#OBJECT} has an index into these. */
        final List<Object> objects = new ArrayList<>();

        Block(int rows, ByteBuffer bytes) {
            this.cells = new int[rows];
            this.bytes = bytes;
        }

        Packing packing(int index) {
            return Packing.of(cells[index] & PACKING_MASK);
        }

        int start(int index) {
            return index == 0 ? 0 : end(index - 1);
        }

        int end(int index) {
            return cells[index] >>> PACKING_BITS;
        }
    }

    private final List<Block> blocks = new ArrayList<>(1);
    private Block last = new Block(1, buffer(new byte[Packing.MAX_BYTES]));
    private int rowsInLast;
    private int used;

    ParameterColumn() {
        blocks.add(last);
    }

    /** Null stands for a row that has no such parameter. Returns the bytes that it takes, apart from an object. */
    int add(@Nullable Parameter parameter) {
        ByteBuffer out = startRow().position(used);
        return endRow(parameter == null ? Packing.ABSENT : pack(parameter, out), out.position());
    }

    /** As {@link #add}, for the bits of an int, a long or a double. */
    int addNumber(Packing packing, long bits) {
        ByteBuffer out = startRow();
        int start = used;
        LittleEndian.putLong(Packing.array(out), start, bits);
        return endRow(packing, start + (packing == Packing.INT ? Integer.BYTES : Long.BYTES));
    }

    private ByteBuffer startRow() {
        if (rowsInLast == last.cells.length || last.bytes.capacity() - used < Packing.MAX_BYTES) {
            makeRoom();
        }
        return last.bytes;
    }

    private int endRow(Packing packing, int end) {
        int start = used;
        used = end;
        last.cells[rowsInLast++] = end << PACKING_BITS | packing.code();
        last.packings |= packing.bit();
        return Integer.BYTES + end - start;
    }

    private Packing pack(Parameter parameter, ByteBuffer out) {
        Object value = parameter.exact();
        if (value == null) {
            out.putInt(parameter.nullType());
            return Packing.NULL;
        }
        Packing packing = Packing.pack(value, out);
        if (packing == Packing.OBJECT) {
            out.putInt(last.objects.size());
            last.objects.add(value);
        }
        return packing;
    }

    private void makeRoom() {
        ByteBuffer bytes = last.bytes;
        if (rowsInLast == BLOCK_ROWS) {
            last.bytes = copy(bytes, used);
            last = new Block(BLOCK_ROWS, bytes);
            blocks.add(last);
            rowsInLast = 0;
            used = 0;
            return;
        }
        if (rowsInLast == last.cells.length) {
            last.cells = Arrays.copyOf(last.cells, 2 * rowsInLast);
        }
        if (bytes.capacity() - used < Packing.MAX_BYTES) {
            last.bytes = copy(bytes, 2 * bytes.capacity());
        }
    }

    private static ByteBuffer copy(ByteBuffer bytes, int capacity) {
        return buffer(Arrays.copyOf(Packing.array(bytes), capacity));
    }

    private static ByteBuffer buffer(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The first row of the next block. */
    static long blockEnd(int row) {
        return (long) row - row % BLOCK_ROWS + BLOCK_ROWS;
    }

    /** Whether every value in this row's block has a packing of the set. */
    boolean hasOnly(int set, int row) {
        return (blocks.get(row / BLOCK_ROWS).packings & ~set) == 0;
    }

    boolean mayHoldText() {
        return blocks.stream().anyMatch(block -> (block.packings & (Packing.TEXT.bit() | Packing.OBJECT.bit())) != 0);
    }

    /** Of some rows in one block. */
    int packedBytes(int start, int end) {
        Block block = blocks.get(start / BLOCK_ROWS);
        return block.end((end - 1) % BLOCK_ROWS) - block.start(start % BLOCK_ROWS);
    }

    boolean has(int row) {
        return blocks.get(row / BLOCK_ROWS).packing(row % BLOCK_ROWS) != Packing.ABSENT;
    }

    @Nullable
    Object exact(int row) {
        Block block = blocks.get(row / BLOCK_ROWS);
        int index = row % BLOCK_ROWS;
        Packing packing = block.packing(index);
        return switch (packing) {
            case NULL -> null;
            case OBJECT -> block.objects.get(block.bytes.getInt(block.start(index)));
            default -> packing.unpack(block.bytes, block.start(index), block.end(index));
        };
    }

    /** Null unless the value is text. It makes no object of any other. */
    @Nullable
    String text(int row) {
        Packing packing = blocks.get(row / BLOCK_ROWS).packing(row % BLOCK_ROWS);
        return (packing == Packing.TEXT || packing == Packing.OBJECT) && exact(row) instanceof String text
                ? text
                : null;
    }

    /** The SQL type that a null was set with. */
    int nullType(int row) {
        Block block = blocks.get(row / BLOCK_ROWS);
        int index = row % BLOCK_ROWS;
        return block.packing(index) == Packing.NULL ? block.bytes.getInt(block.start(index)) : Types.NULL;
    }

    /**
     * Appends a value without making an object of it, and tells whether it could.
     *
     * @param copied what {@link Packing#copiedTo} gives for the builder's field
     */
    boolean copyTo(ColumnBuilder column, int row, int copied) throws SQLException {
        Block block = blocks.get(row / BLOCK_ROWS);
        int index = row % BLOCK_ROWS;
        Packing packing = block.packing(index);
        if ((packing.bit() & copied) == 0) {
            return false;
        }
        int start = block.start(index);
        int length = block.end(index) - start;
        if (packing == Packing.TEXT || packing == Packing.BINARY) {
            column.appendBytes(Packing.array(block.bytes), start, length);
        } else if (packing == Packing.NULL) {
            column.appendNull();
        } else {
            column.appendLong(length == Long.BYTES ? block.bytes.getLong(start) : block.bytes.getInt(start));
        }
        return true;
    }

    /** The same for some rows of a block that {@linkplain #hasOnly has only} such values. */
    void copyTo(ColumnBuilder column, int start, int end, int copied) throws SQLException {
        Block block = blocks.get(start / BLOCK_ROWS);
        int first = start % BLOCK_ROWS;
        Packing packing = block.packing(first);
        // Values of one packing lie as they do in Arrow, unless its type is wider or a view.
        boolean done = block.packings == packing.bit()
                && packing != Packing.NULL
                && column.tryAppendAll(
                        Packing.array(block.bytes), block.start(first), end - start, i -> block.end(first + i));
        for (int row = start; row < end && !done; row++) {
            copyTo(column, row, copied);
        }
    }
}
