package dev.jetbridge.types.bind;

import dev.jetbridge.error.SqlState;
import dev.jetbridge.ipc.ArrowType;
import dev.jetbridge.ipc.BatchBuilder;
import dev.jetbridge.ipc.ColumnBuilder;
import dev.jetbridge.ipc.Field;
import dev.jetbridge.types.Codec;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a batch whose text travels in another type than the parameter's other values.
 *
 * @param field the type in which these rows travel
 */
record TextRows(BitSet rows, Field field) {
    /** A builder that values are only tried on is replaced after this many rows. */
    private static final int TRIAL_ROWS = 1024;

    /** DuckDB declares its 128-bit integers with 38 digits, and they have 39. */
    private static final int WIDEST_DECIMAL = 38;

    /** The text that the driver cannot read as the declared type. It goes as text, for the server to read. */
    static @Nullable TextRows unreadable(Field declared, ParameterColumn column, int size) throws SQLException {
        if (declared.type() instanceof ArrowType.Utf8 || !column.mayHoldText()) {
            return null;
        }
        Codec codec = Codec.of(declared);
        BitSet rows = new BitSet();
        ColumnBuilder trial = null;
        for (int row = 0; row < size; row++) {
            String text = column.text(row);
            if (trial != null && row % TRIAL_ROWS == 0) {
                trial = null;
            }
            if (text != null) {
                trial = trial == null ? new BatchBuilder(List.of(declared)).column(0) : trial;
                try {
                    codec.append(trial, text);
                } catch (SQLException e) {
                    rows.set(row, isUnreadable(declared, e));
                    trial = null;
                }
            }
        }
        return rows.isEmpty() ? null : new TextRows(rows, Field.of(declared.name(), ArrowType.UTF8));
    }

    /** Text that was read, and whose value the type cannot hold, is refused as that value would be. */
    private static boolean isUnreadable(Field declared, SQLException error) {
        return SqlState.INVALID_TEXT_FOR_TYPE.matches(error)
                || SqlState.INVALID_DATETIME.matches(error)
                || (SqlState.NUMBER_OUT_OF_RANGE.matches(error)
                        && declared.type() instanceof ArrowType.Decimal decimal
                        && decimal.precision() == WIDEST_DECIMAL
                        && decimal.scale() == 0);
    }

    /** A union's own text goes in the declared type. Any other value for a union goes in its own, and the server chooses. */
    static @Nullable TextRows ofUnion(Field declared, ParameterColumn column, int size) {
        Codec codec = Codec.of(declared);
        BitSet rows = new BitSet();
        for (int row = 0; row < size; row++) {
            String text = column.text(row);
            rows.set(row, text != null && codec.holds(text));
        }
        return rows.isEmpty() ? null : new TextRows(rows, declared);
    }

    /** The first row after this one at which the type changes. */
    int endOfRun(int row) {
        int next = rows.get(row) ? rows.nextClearBit(row) : rows.nextSetBit(row);
        return next < 0 ? Integer.MAX_VALUE : next;
    }
}
