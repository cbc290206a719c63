import threadcheck.verify.*;

/** A doubly linked list with one iterator, which has yet to give the nodes in {@code Ahead}. */
@Verified(Plugin.SHAPE)
@AbstractSet("Content = { Node n | reach(first, next, n) }")
@AbstractSet("Ahead = { Node n | reach(cursor, next, n) }")
@Invariant("forall Node n: n.next == null || n.next != first")
@Invariant("cursor == null || reach(first, next, cursor)")
public final class Doubly {
    public static final class Node {
        @Backbone private Node next;

        @FieldConstraint("forall Node n: n.next == this <=> target == n")
        private Node previous;
    }

    private static Node first, cursor;

    @Modifies("Content")
    @Ensures("card(result) == 1 && !(result in Content) && Content' == Content + result")
    public static Node add() {
        Node node = new Node();
        if (first != null) first.previous = node; // wrong: ;
        node.next = first;
        first = node;
        return node;
    }

    @Requires("node in Content")
    @Modifies({"Content", "Ahead"})
    @Ensures("Content' == Content - node && Ahead' == Ahead - node")
    public static void remove(Node node) {
        Node before = node.previous, after = node.next;
        if (cursor == node) cursor = after; // wrong: ;
        if (before == null) first = after;
        else before.next = after;
        if (after != null) after.previous = before; // wrong: if (after != null) after.previous = null;
        node.next = node.previous = null;
    }

    @Modifies("Ahead")
    @Ensures("Ahead' == Content")
    public static void rewind() {
        cursor = first;
    }

    @Ensures("result <=> Ahead != {}")
    public static boolean hasNext() {
        return cursor != null;
    }

    @Requires("Ahead != {}")
    @Modifies("Ahead")
    @Ensures("result in Ahead && result in Content && Ahead' == Ahead - result")
    public static Node next() {
        Node given = cursor;
        cursor = given.next; // wrong: cursor = given.previous;
        return given;
    }
}
