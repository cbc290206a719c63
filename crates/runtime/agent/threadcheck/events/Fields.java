package threadcheck.events;

import jdk.internal.vm.annotation.DontInline;
import threadcheck.vm.Memory;

/** The hooks that follow an access to a plain field. One that repeats an access of the same epoch ends at once. */
public final class Fields {
    /**
     * A site's entry in {@link Sites#facts} has, in 16 bits each, the offsets of the field's last read, of its
     * last write and of its {@link Readers}, and the field's position. The sign says that {@link Guards} has a sample.
     */
    private static final int PART = 0xFFFF;

    private Fields() {}

    /** After {@code getfield}. */
    @DontInline
    public static void read(Object object, Actor actor, int site) {
        long facts = Sites.facts[site];
        if (facts != 0 && Word.isInEpoch(Memory.getLong(object, facts & PART), actor.epoch)) {
            return;
        } else if (actor.quiet != 0 || actor.readsOptimistically) {
            return;
        } else if (facts == 0 || facts > 0 && actor.locks.held != null) {
            facts = learn(object, actor, site);
        }
        if (facts != 0) {
            Accesses.read(object, facts >>> 16 & PART, facts & PART, object, (int) (facts >>> 32) & PART,
                    (int) (facts >>> 48) & Short.MAX_VALUE, actor, site, object);
        }
    }

    /** After {@code putfield}. */
    @DontInline
    public static void wrote(Object object, Actor actor, int site) {
        long facts = Sites.facts[site];
        if (facts != 0 && Word.isInEpoch(Memory.getLong(object, facts >>> 16 & PART), actor.epoch)) {
            return;
        } else if (actor.quiet != 0) {
            return;
        } else if (facts == 0 || facts > 0 && actor.locks.held != null) {
            facts = learn(object, actor, site);
        }
        if (facts != 0) {
            Accesses.write(object, facts >>> 16 & PART, facts & PART, object, (int) (facts >>> 32) & PART,
                    (int) (facts >>> 48) & Short.MAX_VALUE, actor, site, object);
        }
    }

    /** Returns the site's facts. If the object has no words for the field, it checks the access and returns 0. */
    @DontInline
    private static long learn(Object object, Actor actor, int number) {
        Site site = Sites.get(number);
        Target target = site.target(object);
        Guards.note(site, actor, object);
        int readers = target.layout.readersOffset;
        if (target.readOffset != Memory.ABSENT && (target.readOffset | target.writeOffset | readers) <= PART) {
            long facts = target.readOffset | (long) target.writeOffset << 16 | (long) readers << 32
                    | (long) site.position << 48 | (site.locks == null ? 0 : Long.MIN_VALUE);
            Sites.facts[number] = facts;
            return facts;
        }
        Page page = target.shadowOf(object).variable(target.offset).page();
        if (site.writes) {
            page.write(0, actor, number, object);
        } else {
            page.read(0, actor, number, object);
        }
        return 0;
    }

    /** After {@code getstatic}. */
    @DontInline
    public static void readStatic(Actor actor, int site) {
        Page page = (Page) Sites.states[site];
        if (page == null || !Word.isInEpoch(page.words[1], actor.epoch)) {
            checkStatic(actor, site);
        }
    }

    /** After {@code putstatic}. */
    @DontInline
    public static void wroteStatic(Actor actor, int site) {
        Page page = (Page) Sites.states[site];
        if (page == null || !Word.isInEpoch(page.words[0], actor.epoch)) {
            checkStatic(actor, site);
        }
    }

    @DontInline
    private static void checkStatic(Actor actor, int number) {
        if (actor.quiet != 0) {
            return;
        }
        Site site = Sites.get(number);
        Target target = site.target(null);
        Page page = target.variable.page();
        if (Sites.states[number] == null) {
            Sites.states[number] = page;
        }
        actor.acquire(target.layout.initialised);
        Guards.note(site, actor, null);
        if (site.writes) {
            page.write(0, actor, number, null);
        } else {
            page.read(0, actor, number, null);
        }
    }
}
