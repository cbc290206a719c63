package threadcheck.events;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import threadcheck.runtime.Finding;

/** Puts a data race into words, once for each pair of sites. */
final class Races implements PrivilegedAction<Void> {
    private final Actor actor;
    private final Site site;
    private final Site earlier;
    private final long earlierWord;
    /** The object or the array, or null for a static field. */
    private final Object subject;

    private Races(Actor actor, Site site, long earlierWord, Object subject) {
        this.actor = actor;
        this.site = site;
        this.earlierWord = earlierWord;
        this.subject = subject;
        earlier = Sites.get(Word.site(earlierWord));
    }

    /** The access that the thread makes now is not ordered after the one with this word. */
    @DontInline
    static void found(Actor actor, int number, long earlierWord, Object subject) {
        Site site = Sites.get(number);
        int[] racers = site.racers;
        for (int racer : racers) {
            if (racer == Word.site(earlierWord)) {
                return;
            }
        }
        actor.quiet++;
        try {
            if (Detectors.seesAllOrder) {
                AccessController.doPrivileged(new Races(actor, site, earlierWord, subject));
            }
            racers = Arrays.copyOf(racers, racers.length + 1);
            racers[racers.length - 1] = Word.site(earlierWord);
            site.racers = racers;
        } finally {
            actor.quiet--;
        }
    }

    @Override
    public Void run() {
        if (!site.isOwn && !earlier.isOwn) {
            return null;
        }
        Finding finding = new Finding("data race");
        boolean isFirst = site.isOwn && (!earlier.isOwn || site.place().compareTo(earlier.place()) <= 0);
        finding.addPlace((isFirst ? site : earlier).frame);
        finding.addPlace((isFirst ? earlier : site).frame);

        Runner runner = actor.currentRunner();
        finding.add(action(site) + " by " + runner + ", holding " + Held.describe(actor.locks.held));
        finding.addCurrentStack(site.frame);
        finding.add(runner.origin());
        addEarlier(finding);
        finding.add("fix: " + fix());

        String[] methods = {Finding.method(site.frame), Finding.method(earlier.frame)};
        Arrays.sort(methods);
        String race = "data race on " + subject();
        finding.publish(subject(), race, race + " between " + methods[0] + " and " + methods[1]);
        return null;
    }

    private void addEarlier(Finding finding) {
        History history = Slot.numbered(Word.slot(earlierWord)).history;
        History.Entry entry = history.at(Word.clock(earlierWord));
        Runner runner = history.runnerAt(Word.clock(earlierWord));
        String locks = entry != null
                ? Held.describe(entry.locks)
                : isField() && earlier.locks == null ? "no lock" : "locks that are no longer known";
        finding.add("earlier " + action(earlier) + " by " + (runner == null ? "another thread" : runner)
                + ", holding " + locks);
        finding.add("  at " + earlier.place());
        finding.add(runner == null ? null : runner.origin());
    }

    private boolean isField() {
        return !site.declaring.isEmpty();
    }

    private static String action(Site site) {
        boolean isCall = site.declaring.isEmpty() && !site.member.isEmpty();
        String callee = site.member.equals("<init>") ? "a constructor that copies it" : site.member;
        return isCall ? "call of " + callee : site.writes ? "write" : "read";
    }

    private String subject() {
        if (isField()) {
            return site.declaring.replace('/', '.') + "." + site.member;
        }
        Class<?> type = subject.getClass();
        while (!type.isArray() && type.getClassLoader() != null) {
            type = type.getSuperclass();
        }
        if (type.isArray()) {
            return "an element of " + type.getTypeName();
        }
        // A view or an iterator is named after the class that has it.
        String name = type.getName();
        return name.startsWith("java.util.Collections$") ? "a collection" : name.replaceFirst("\\$.*", "");
    }

    private String fix() {
        String guard = isField() ? Guards.usual(site, subject) : null;
        if (guard != null) {
            return "hold the lock that other accesses hold, and state that on the field: @GuardedBy(\"" + guard + "\")";
        } else if (isField()) {
            return "hold one lock at both places, or make the field volatile or atomic";
        } else if (subject.getClass().isArray()) {
            return "hold one lock at both places, or use an atomic array";
        }
        return "hold one lock at both calls, give each thread its own, or use a class that is safe for threads";
    }
}
