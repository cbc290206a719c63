import threadcheck.verify.*;

/** A skip list of two levels. The express pointer may lead to any later node. */
@Verified(Plugin.SHAPE)
@AbstractSet("Content = { Node n | reach(first, next, n) }")
@Invariant("forall Node n: n.next == null || n.next != first")
public final class Skipping {
    public static final class Node {
        @Backbone private Node next;

        @FieldConstraint("target == null || reach(this.next, next, target)")
        private Node express;

        private int key;
    }

    private static Node first;

    @Modifies("Content")
    @Ensures("card(result) == 1 && !(result in Content) && Content' == Content + result")
    public static Node insert(int key, boolean isExpress) {
        if (first == null) {
            first = new Node();
            first.key = key;
            return first;
        }
        Node stop = first;
        while (stop.express != null && stop.express.key < key) stop = stop.express;
        Node before = stop;
        while (before.next != stop.express && before.next.key < key) before = before.next; // wrong: while (before.next != null) before = before.next;
        Node node = new Node();
        node.key = key;
        node.next = before.next;
        before.next = node;
        if (isExpress) {
            node.express = stop.express; // wrong: node.express = stop;
            stop.express = node;
        }
        return node;
    }
}
