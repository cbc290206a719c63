package threadcheck.events;

import threadcheck.vm.Memory;

/** A field or an element, known by its offset in its object, as {@code Unsafe} knows it. */
final class Variable {
    private static final int RELEASED = Memory.offset(Variable.class, "released");
    private static final int PAGE = Memory.offset(Variable.class, "page");
    private static final int LONGEST_LIST = 6;

    final int offset;
    final Variable next;
    /** All that happens before its writes so far. A volatile read sees every earlier write (JLS 17.4.4). */
    volatile Stamp released;
    private Page page;

    Variable(int offset, Variable next) {
        this.offset = offset;
        this.next = next;
    }

    boolean isLongList() {
        int length = 0;
        for (Variable variable = this; variable != null; variable = variable.next) {
            length++;
        }
        return length >= LONGEST_LIST;
    }

    void release(Actor actor) {
        Stamp own = actor.release();
        while (true) {
            Stamp old = released;
            if (old == own || old != null && own.slot != Stamp.NO_SLOT && Stamp.at(old.others, own.slot) >= own.clock) {
                return;
            }
            Stamp both = actor.includes(old) ? own : Stamp.of(own.addTo(old.addTo(Stamp.NOTHING)));
            if (Memory.swapReference(this, RELEASED, old, both)) {
                return;
            }
        }
    }

    /** The accesses to a plain field whose object has no room for them. */
    Page page() {
        if (page == null) {
            Memory.swapReference(this, PAGE, null, new Page(1));
        }
        return page;
    }
}
