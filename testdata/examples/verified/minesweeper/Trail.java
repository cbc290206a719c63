import threadcheck.verify.*;

/** Values in a singly linked list. Each instance has its own nodes. */
@Verified(Plugin.SHAPE)
@AbstractSet("Content = { Object o | exists Node n: reach(first, next, n) && n.value == o }")
@Invariant("forall Node n: n.next == null || n.next != first")
public final class Trail {
    private static final class Node {
        @Backbone private Node next;
        private Object value;
    }

    private Node first;

    @Ensures("Content' == {}")
    public Trail() {}

    @Requires("card(e) == 1")
    @Modifies("Content")
    @Ensures("Content' == Content + e")
    public void add(Object e) {
        Node node = new Node();
        node.value = e; // wrong: ;
        node.next = first; // wrong: ;
        first = node;
    }

    @Requires("card(e) == 1")
    @Ensures("result <=> e in Content")
    public boolean contains(Object e) {
        for (Node node = first; node != null; node = node.next) {
            if (node.value == e) return true; // wrong: return node.value == e;
        }
        return false;
    }
}
