import threadcheck.verify.*;

/** Knows the field by its public formulas alone. */
@Verified(Plugin.FLAG)
@AbstractBoolean("Lost = isLost")
@Invariant("Lost => card(Field.Opened * Field.Mined) >= 1")
public final class Game {
    private static boolean isLost;

    @Modifies({"Field.Covered", "Field.Mined"})
    @Ensures("result in Field.Covered' && Field.Covered sub Field.Covered'")
    public static Field.Cell deal(int mines) {
        Field.Cell safe = Field.lay(false);
        for (int count = 0; count < mines; count++) {
            Field.lay(true); // wrong: safe = null;
        }
        return safe;
    }

    @Requires("!Lost && cell in Field.Covered + Field.Flagged")
    @Modifies({"Lost", "Field.Covered", "Field.Flagged", "Field.Opened"})
    @Ensures("cell in Field.Opened' && (Lost' <=> cell in Field.Mined)")
    public static void click(Field.Cell cell) {
        if (Field.isFlagged(cell)) Field.toggle(cell); // wrong: ;
        isLost = Field.open(cell); // wrong: isLost = !Field.open(cell);
    }
}
