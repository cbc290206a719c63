package threadcheck.events;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/** The hooks that follow an access to a plain field. One that repeats an access of the same epoch ends at once. */
public final class Fields {
    private Fields() {}

    /** After {@code getfield}. */
    @ForceInline
    public static void read(Object object, Actor actor, int site) {
        int offset = Sites.offsets[site];
        if (offset == Memory.ABSENT || !Word.isInEpoch(Memory.getLong(object, offset), actor.epoch)) {
            checkRead(object, actor, site);
        }
    }

    /** After {@code putfield}. */
    @ForceInline
    public static void wrote(Object object, Actor actor, int site) {
        int offset = Sites.offsets[site];
        if (offset == Memory.ABSENT || !Word.isInEpoch(Memory.getLong(object, offset), actor.epoch)) {
            checkWrite(object, actor, site);
        }
    }

    @DontInline
    private static void checkRead(Object object, Actor actor, int number) {
        if (actor.quiet != 0 || actor.readsOptimistically) {
            return;
        }
        Site site = Sites.get(number);
        Target target = site.target(object);
        Guards.note(site, actor, object);
        if (target.readOffset == Memory.ABSENT) {
            target.shadowOf(object).variable(target.offset).page().read(0, actor, number, object);
            return;
        } else if (Sites.offsets[number] == Memory.ABSENT) {
            Sites.offsets[number] = target.readOffset;
        }
        Accesses.read(object, target.writeOffset, target.readOffset, object, target.layout.readersOffset,
                site.position, site.count, actor, number, object);
    }

    @DontInline
    private static void checkWrite(Object object, Actor actor, int number) {
        if (actor.quiet != 0) {
            return;
        }
        Site site = Sites.get(number);
        Target target = site.target(object);
        Guards.note(site, actor, object);
        if (target.writeOffset == Memory.ABSENT) {
            target.shadowOf(object).variable(target.offset).page().write(0, actor, number, object);
            return;
        } else if (Sites.offsets[number] == Memory.ABSENT) {
            Sites.offsets[number] = target.writeOffset;
        }
        Accesses.write(object, target.writeOffset, target.readOffset, object, target.layout.readersOffset,
                site.position, actor, number, object);
    }

    /** After {@code getstatic}. */
    @ForceInline
    public static void readStatic(Actor actor, int site) {
        Page page = (Page) Sites.states[site];
        if (page == null || !Word.isInEpoch(page.words[1], actor.epoch)) {
            checkStatic(actor, site);
        }
    }

    /** After {@code putstatic}. */
    @ForceInline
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
