package threadcheck.runtime;

import java.util.List;

/** One check in one place, read from the two constants that the rewriter made for it. */
final class Site {
    private static final String LETTERS = "ZBCSIJFD";
    private static final String[] PRIMITIVES = {
        "boolean", "byte", "char", "short", "int", "long", "float", "double"
    };

    final String method;
    final String descriptor;
    final int line;
    final String className;
    final String source;
    final String contract;
    /** One of entry, call, reference, read and write. */
    final String kind;
    /** The member that is called, read or written. */
    final String target;
    /** The class of a member that needs no lock while its object is built, or "". */
    final String exempt;
    /** Whether a failed check here was ever no violation, or was the same as one at another site. */
    volatile boolean wasExcused;

    Site(String site, String about) {
        List<String> where = Text.fields(site);
        method = where.get(0);
        descriptor = where.get(1);
        line = Integer.parseInt(where.get(2));
        List<String> what = Text.fields(about);
        className = what.get(0);
        source = what.get(1);
        contract = what.get(2);
        kind = what.get(3);
        target = what.get(4);
        exempt = what.get(5);
    }

    /** Such as {@code app.Panel.refresh(int) (Panel.java:31)}. */
    String place() {
        String file = line == 0 ? source : source + ":" + line;
        return member() + (source.isEmpty() ? "" : " (" + file + ")");
    }

    /** Such as {@code app.Panel.refresh(int)}. */
    String member() {
        return className + "." + method + parameters();
    }

    /** Whether a calling frame is only a bridge, an accessor or an overload of the checked method. */
    boolean isForwardedBy(StackTraceElement frame) {
        String name = frame.getMethodName();
        return frame.getClassName().equals(className)
                && (name.equals(method) || name.equals(method + "$default") || name.startsWith("access$"));
    }

    /** The words that follow the contract in a report. */
    String action() {
        switch (kind) {
            case "entry":
                return "";
            case "read":
                return " reading " + target;
            case "write":
                return " writing " + target;
            default:
                return " calling " + target;
        }
    }

    private String parameters() {
        StringBuilder list = new StringBuilder("(");
        for (int i = 1; descriptor.charAt(i) != ')'; i++) {
            list.append(i == 1 ? "" : ", ");
            StringBuilder brackets = new StringBuilder();
            for (; descriptor.charAt(i) == '['; i++) {
                brackets.append("[]");
            }
            if (descriptor.charAt(i) == 'L') {
                String name = descriptor.substring(i + 1, descriptor.indexOf(';', i));
                i += name.length() + 1;
                int nested = name.lastIndexOf('$', name.length() - 2);
                list.append(name.substring(Math.max(name.lastIndexOf('/'), nested) + 1));
            } else {
                list.append(PRIMITIVES[LETTERS.indexOf(descriptor.charAt(i))]);
            }
            list.append(brackets);
        }
        return list.append(')').toString();
    }
}
