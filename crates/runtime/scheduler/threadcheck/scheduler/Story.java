package threadcheck.scheduler;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Tells the schedule so far, leaving out the steps that no other thread could notice. */
final class Story {
    private static final int MOST_FRAMES = 8;
    /** A long schedule is told from its end. */
    private static final int MOST_STEPS = 20_000;
    /** The classes whose steps have verbs of their own. Inside any other, the call is what is told. */
    private static final List<String> PRIMITIVES = Arrays.asList(
            "AbstractQueuedLongSynchronizer", "AbstractQueuedSynchronizer", "CountDownLatch", "LockSupport", "Object",
            "ReentrantLock", "ReentrantReadWriteLock", "Runtime", "Semaphore", "System", "Thread", "TimeUnit");

    private final Execution run;
    /** The location that the failure is about, or null. */
    private final Location about;
    private final Map<Object, String> names = new IdentityHashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();

    Story(Execution run, Location about) {
        this.run = run;
        this.about = about;
    }

    static Map<String, Object> object(Object... namesAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int at = 0; at < namesAndValues.length; at += 2) {
            object.put((String) namesAndValues[at], namesAndValues[at + 1]);
        }
        return object;
    }

    private static Map<String, Object> frame(StackTraceElement frame) {
        return frame == null ? null : object("class", frame.getClassName(), "method", frame.getMethodName(),
                "source", frame.getFileName(), "line", frame.getLineNumber() > 0 ? frame.getLineNumber() : null);
    }

    void fill(Failures.Failure failure, String subject, List<String> text, StackTraceElement[] stack) {
        List<StackTraceElement> outside = Stacks.outsideJdk(stack, stack.length);
        List<Map<String, Object>> frames = new ArrayList<>();
        for (StackTraceElement frame : outside) {
            if (frames.size() < MOST_FRAMES && Stacks.roleOf(frame) != Role.FRAMEWORK) {
                frames.add(frame(frame));
            }
        }
        failure.words.putAll(object("trace", lines(), "subject", subject, "text", text, "frames", frames,
                "origin", outside.isEmpty() ? null : frame(outside.get(0)), "needsDelay", run.hadEarlyExpiry));
    }

    void fillRace(Failures.Failure failure, Races.Use earlier, Races.Use later) {
        fill(failure, "", Collections.<String>emptyList(), new StackTraceElement[0]);
        Site site = earlier.isOwn() ? earlier.site : later.site;
        String subject = name(about, site);
        if (site.role == Role.JDK
                && !(about.owner.getClass().isArray() && site.frame.getClassName().endsWith(".Arrays"))) {
            // A node or an array is named after the class that has it.
            String type = about.owner.getClass().getName();
            boolean isWhole =
                    !about.owner.getClass().isArray() && (!type.contains("$") || Sites.roleOf(type) != Role.JDK);
            subject = isWhole ? name(about.owner) : Stacks.topName(site.frame.getClassName());
        }
        failure.words.put("subject", subject);
        failure.words.put("steps", Arrays.asList(lineAboutIt(earlier), lineAboutIt(later)));
    }

    private Map<String, Object> lineAboutIt(Races.Use use) {
        Site site = use.shown();
        boolean isCall = site != use.site || site.member.equals("arraycopy") || site.member.equals("clone");
        String callee = site.member.equals("<init>") ? "a constructor" : site.member;
        String action = isCall ? "calls " + callee + " on it" : use.writes ? "writes it" : "reads it";
        return object("thread", name(use.actor.thread), "action", action, "at", frame(site.frame));
    }

    private List<Map<String, Object>> lines() {
        List<Map<String, Object>> lines = new ArrayList<>();
        Step told = null;
        for (Step step : run.steps.subList(Math.max(0, run.steps.size() - MOST_STEPS), run.steps.size())) {
            if (step.site != null && step.stack != null && matters(step)) {
                Map<String, Object> line = line(step);
                // The steps that a thread takes in a row inside one call are one line.
                if (told == null || told.call != step.call || !line.equals(lines.get(lines.size() - 1))) {
                    lines.add(line);
                }
                told = step;
            }
        }
        return lines;
    }

    private boolean matters(Step step) {
        Location first = step.touches == null ? null : step.touches.location;
        return step.hasExpired || first != null && (first == about || first.isContended || first.key == Location.LIFE);
    }

    Map<String, Object> line(Step step) {
        StackTraceElement[] stack = step.stack == null ? step.actor.thread.getStackTrace() : step.stack.getStackTrace();
        StackTraceElement at = Stacks.innermost(stack);
        List<StackTraceElement> inJdk = Stacks.inJdk(stack);
        while (at == null && inJdk.size() > 1
                && inJdk.get(inJdk.size() - 1).getClassName().equals("java.lang.Thread")) {
            inJdk.remove(inJdk.size() - 1);
        }
        StackTraceElement callee = inJdk.isEmpty() ? null : inJdk.get(inJdk.size() - 1);
        String action;
        if (callee == null || PRIMITIVES.contains(Stacks.topName(callee.getClassName()))) {
            action = plainAction(step);
        } else if (at == null) {
            action = "works in " + Stacks.topName(callee.getClassName());
        } else {
            String method = callee.getMethodName().equals("<init>") ? "" : "." + callee.getMethodName();
            action = (method.isEmpty() ? "makes a " : "calls ") + Stacks.topName(callee.getClassName()) + method;
        }
        action += step.hasExpired ? " until the time is up" : "";
        return object("thread", name(step.actor.thread), "action", action, "at", frame(at));
    }

    private String plainAction(Step step) {
        Location first = step.touches == null ? Spins.subjectOf(step) : step.touches.location;
        boolean isAboutItself = first == null || first.owner == step.actor.thread && first.key < Location.MONITOR;
        return isAboutItself ? step.verb.replaceAll(" on$", "") : step.verb + " " + name(first, step.site);
    }

    /** A step that cannot be taken, with the holder of the lock that it waits for. */
    Map<String, Object> waiting(Step step) {
        Map<String, Object> line = line(step);
        String action = line.get("action").toString().replace("wakes from waiting on", "waits on");
        action = action.replace("wakes from await on", "awaits a condition of");
        if (step.holder() != null) {
            action += (action.startsWith("calls") && action.contains(".") ? " for a lock that \"" : ", which \"")
                    + name(step.holder()) + "\" holds";
        }
        line.put("action", action);
        return line;
    }

    private String name(Location location, Site site) {
        Object owner = location.owner;
        if (location.key == Location.INITIALISER) {
            return "the initialiser of " + ((Class<?>) owner).getName();
        } else if (location.key < 0) {
            return owner instanceof Thread ? "\"" + name(owner) + "\"" : name(owner);
        } else if (owner.getClass().isArray()) {
            return name(owner) + "[" + location.key + "]";
        }
        Races.Use use = location.written != null ? location.written : location.reads;
        String field = site.declaring.isEmpty() && use != null ? use.site.member : site.member;
        String holder = owner instanceof Class ? Stacks.simpleName(((Class<?>) owner).getName()) : name(owner);
        return use != null && use.site.declaring.isEmpty() && site.declaring.isEmpty() ? holder : holder + "." + field;
    }

    /** A thread's name, or a class and a number, like {@code Account#2}. */
    private String name(Object object) {
        String known = names.get(object);
        if (known != null) {
            return known;
        } else if (object instanceof Class) {
            return Stacks.simpleName(((Class<?>) object).getName()) + ".class";
        }
        String type = object.getClass().getTypeName();
        boolean isSync = type.startsWith("java.util.concurrent.") && type.endsWith("Sync");
        String name = object instanceof Thread ? ((Thread) object).getName() : isSync
                ? Stacks.topName(type) : Stacks.simpleName(type);
        name = object instanceof Console ? "the console" : name.isEmpty() ? "unnamed" : name;
        int count = counts.containsKey(name) ? counts.get(name) + 1 : 1;
        counts.put(name, count);
        names.put(object, (object instanceof Thread || object instanceof Console) && count == 1
                ? name : name + "#" + count);
        return names.get(object);
    }
}
