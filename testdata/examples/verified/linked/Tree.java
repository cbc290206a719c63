import threadcheck.verify.*;

/** A binary tree whose nodes know their parents. */
@Verified(Plugin.SHAPE)
@AbstractSet("Content = { Node n | reach(root, left | right, n) }")
@Invariant("forall Node n: root == null || n.left != root && n.right != root")
public final class Tree {
    public static final class Node {
        @Backbone private Node left;
        @Backbone private Node right;

        @FieldConstraint("forall Node n: n.left == this || n.right == this <=> target == n")
        private Node parent;

        private int key;
    }

    private static Node root;

    @Modifies("Content")
    @Ensures("card(result) == 1 && !(result in Content) && Content' == Content + result")
    public static Node insert(int key) {
        Node above = null;
        for (Node at = root; at != null; at = key < at.key ? at.left : at.right) {
            Spec.invariant("reach(root, left | right, at)");
            above = at;
        }
        Node node = new Node();
        node.key = key;
        node.parent = above; // wrong: ;
        if (above == null) root = node;
        else if (key < above.key) above.left = node; // wrong: else if (key <= above.key) above.left = node;
        else above.right = node;
        return node;
    }
}
