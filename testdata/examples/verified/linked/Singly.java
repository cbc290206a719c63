import threadcheck.verify.*;

/** No loop has a written invariant. */
@Verified(Plugin.SHAPE)
@AbstractSet("Content = { Node n | reach(first, next, n) }")
@Invariant("forall Node n: n.next == null || n.next != first")
public final class Singly {
    public static final class Node {
        @Backbone private Node next;
    }

    private static Node first;

    @Modifies("Content")
    @Ensures("card(result) == 1 && !(result in Content) && Content' == Content + result")
    public static Node add() {
        Node node = new Node();
        node.next = first; // wrong: ;
        first = node;
        return node;
    }

    @Ensures("result <=> wanted in Content")
    public static boolean contains(Node wanted) {
        for (Node node = first; node != null; node = node.next) {
            if (node == wanted) return true; // wrong: if (node.next == wanted) return true;
        }
        return false;
    }

    @Requires("node in Content")
    @Modifies("Content")
    @Ensures("Content' == Content - node")
    public static void remove(Node node) {
        if (first == node) {
            first = node.next;
        } else {
            Node before = first;
            while (before.next != node) before = before.next;
            before.next = node.next; // wrong: before.next = null;
        }
        node.next = null; // wrong: ;
    }

    public static void reverse() {
        Node done = null;
        while (first != null) {
            Node moved = first;
            first = moved.next;
            moved.next = done; // wrong: moved.next = null;
            done = moved;
        }
        first = done;
    }
}
