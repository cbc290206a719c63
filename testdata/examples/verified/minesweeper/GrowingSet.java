import threadcheck.verify.*;

/** A set in an array, which grows as needed. */
@Verified(Plugin.THEOREM)
@AbstractSet("Content = { Object o | exists int i: 0 <= i && i < size && items[i] == o }")
@Invariant("items != null && 0 <= size && size <= items.length")
@Invariant("forall int i, j: 0 <= i && i < j && j < size => items[i] != items[j]")
public final class GrowingSet {
    private Object[] items = new Object[1];
    private int size;

    @Ensures("Content' == {}")
    public GrowingSet() {}

    private int indexOf(Object wanted) {
        for (int i = 0; i < size; i++) { // wrong: for (int i = 1; i < size; i++) {
            Spec.invariant("0 <= i && i < size && forall int j: 0 <= j && j < i => items[j] != wanted");
            if (items[i] == wanted) return i;
        }
        return -1;
    }

    @Requires("card(e) == 1")
    @Ensures("result <=> e in Content")
    public boolean contains(Object e) {
        return indexOf(e) >= 0; // wrong: return indexOf(e) > 0;
    }

    @Requires("card(e) == 1")
    @Modifies("Content")
    @Ensures("Content' == (result ? Content + e : Content)")
    public boolean add(Object e) {
        if (indexOf(e) >= 0) return true; // wrong: ;
        if (size == items.length) {
            if (size > 1 << 29) return false;
            items = java.util.Arrays.copyOf(items, size + size + 1); // wrong: items = new Object[size + size + 1];
        }
        items[size++] = e;
        return true;
    }

    @Requires("card(e) == 1")
    @Modifies("Content")
    @Ensures("Content' == Content - e")
    public void remove(Object e) {
        int at = indexOf(e);
        if (at < 0) return;
        items[at] = items[--size]; // wrong: size--;
        items[size] = null;
    }
}
