import threadcheck.verify.*;

/** The cells' states are flags, and two sets of other modules keep step with them. */
@Verified(Plugin.FLAG)
@AbstractSet("Covered = { Cell c | c.state == State.COVERED }")
@AbstractSet("Flagged = { Cell c | c.state == State.FLAGGED }")
@AbstractSet("Opened = { Cell c | c.state == State.OPENED }")
@AbstractSet("Mined = { Cell c | c.isMined }")
@Invariant("flags != null && flags.Content == Flagged")
@Invariant("moves != null && moves.Content == Opened")
public final class Field {
    private enum State { COVERED, FLAGGED, OPENED }

    public static final class Cell {
        private State state;
        private boolean isMined;

        private Cell() {}
    }

    private static final GrowingSet flags = new GrowingSet();
    private static final Trail moves = new Trail();

    @Modifies({"Covered", "Mined"})
    @Ensures("card(result) == 1 && !(result in Covered + Flagged + Opened + Mined) && Covered' == Covered + result")
    @Ensures("Mined' == (isMined ? Mined + result : Mined)")
    public static Cell lay(boolean isMined) {
        Cell cell = new Cell();
        cell.state = State.COVERED; // wrong: cell.state = State.OPENED;
        cell.isMined = isMined;
        return cell;
    }

    @Requires("cell in Covered + Flagged")
    @Modifies({"Covered", "Flagged"})
    @Ensures("Covered' + Flagged' == Covered + Flagged && Flagged' - cell == Flagged - cell")
    @Ensures("cell in Flagged => cell in Covered'")
    public static void toggle(Cell cell) {
        switch (cell.state) {
            case COVERED:
                if (flags.add(cell)) cell.state = State.FLAGGED; // wrong: cell.state = State.FLAGGED;
                break;
            default:
                cell.state = State.COVERED;
                flags.remove(cell);
        }
    }

    @Requires("card(cell) == 1")
    @Ensures("result <=> cell in Flagged")
    public static boolean isFlagged(Cell cell) {
        return flags.contains(cell); // wrong: return moves.contains(cell);
    }

    @Requires("cell in Covered")
    @Modifies({"Covered", "Opened"})
    @Ensures("Covered' == Covered - cell && Opened' == Opened + cell && (result <=> cell in Mined)")
    public static boolean open(Cell cell) {
        cell.state = State.OPENED;
        moves.add(cell);
        return cell.isMined;
    }
}
