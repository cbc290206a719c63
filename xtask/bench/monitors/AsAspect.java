import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import threadcheck.PredicateLink;
import threadcheck.monitor.AfterReturning;
import threadcheck.monitor.AfterThrowing;
import threadcheck.monitor.Before;
import threadcheck.monitor.Protocol;

/** Prints the named protocols as one AspectJ aspect, with the same pointcuts, guards and tracker. */
public final class AsAspect {
    public static void main(String[] names) throws ReflectiveOperationException {
        System.out.println("import java.util.*; import java.util.stream.*; import java.sql.Statement; import java.sql.ResultSet;");
        System.out.println("import threadcheck.runtime.Protocols; public aspect Peer {");
        System.out.println("static final String SITE = \"m\\n()V\\n0\", ABOUT = \"c\\n\\np\\ncall\\nt\\n\\n0\";");
        for (String name : names) {
            print(Class.forName("threadcheck.monitor.jdk." + name));
        }
        System.out.println("}");
    }

    private static List<MatchResult> all(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results().toList();
    }

    private static void print(Class<?> protocol) throws ReflectiveOperationException {
        List<String> clauses = Arrays.stream(protocol.getAnnotation(Protocol.class).value().split(";")).toList();
        List<String> states = clauses.subList(1, clauses.size());
        List<String> stateNames = states.stream().map(state -> state.split(":")[0].replaceAll(".* ", "")).toList();
        List<String> variables = new ArrayList<>();
        StringBuilder symbols = new StringBuilder();
        int number = 0;
        for (MatchResult symbol : all("(\\w+)(?:\\(([^)]*)\\))?", clauses.get(0))) {
            Method advice = Arrays.stream(protocol.getDeclaredMethods())
                    .filter(method -> method.getName().equals(symbol.group(1))).findAny().orElseThrow();
            List<String> objects = symbol.group(2) != null
                    ? all("\\w+", symbol.group(2)).stream().map(MatchResult::group).toList()
                    : Arrays.stream(advice.getParameters()).filter(own -> !own.getType().isPrimitive()).map(Parameter::getName).toList();
            objects.stream().filter(object -> !variables.contains(object)).forEach(variables::add);
            symbols.append("\\n").append(symbol.group(1)).append("\\n");
            objects.forEach(object -> symbols.append(variables.indexOf(object)));
            symbols.append("\\n").append(states.stream()
                    .map(state -> all("\\b" + symbol.group(1) + " -> (\\w+)", state).stream().mapToLong(to -> 1L << stateNames.indexOf(to.group(1))).sum())
                    .map(String::valueOf).collect(Collectors.joining(" ")));
            String taken = objects.size() == 1 ? objects.get(0) : "new Object[] {" + String.join(", ", objects) + "}";
            for (String head : heads(advice)) {
                System.out.printf("%s && !within(Peer) { if (%s) Protocols.event(%s, %d, %s, SITE, ABOUT); }%n",
                        head, guard(advice, head), protocol.getSimpleName(), number, taken);
            }
            number++;
        }
        // Each of these machines starts in its first state, and its last is the final one.
        System.out.printf("static final Object %s = Protocols.tracker(\"%1$s\\n1\\n%d\\n%d%s\");%n",
                protocol.getSimpleName(), 1 << states.size() - 1, variables.size(), symbols);
    }

    /** The operands of the outermost {@code ||}. AspectJ refuses one that binds a parameter in two ways. */
    private static List<String> alternatives(String pointcut) {
        List<String> all = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int at = 0; at < pointcut.length(); at++) {
            depth += pointcut.charAt(at) == '(' ? 1 : pointcut.charAt(at) == ')' ? -1 : 0;
            if (depth == 0 && pointcut.startsWith("||", at)) {
                all.add(pointcut.substring(start, at));
                start = at + 2;
            }
        }
        all.add(pointcut.substring(start));
        return all;
    }

    private static List<String> heads(Method advice) {
        Before before = advice.getAnnotation(Before.class);
        AfterReturning returning = advice.getAnnotation(AfterReturning.class);
        AfterThrowing throwing = advice.getAnnotation(AfterThrowing.class);
        String outcome = returning != null ? returning.returning() : throwing != null ? throwing.throwing() : "";
        List<String> bound = new ArrayList<>();
        String last = "";
        for (Parameter parameter : advice.getParameters()) {
            String declared = parameter.getType().getName() + " " + parameter.getName();
            if (parameter.getName().equals(outcome)) {
                last = declared;
            } else {
                bound.add(declared);
            }
        }
        String list = String.join(", ", bound);
        String kind = before != null ? "before(%s)".formatted(list)
                : "after(%s) %s(%s)".formatted(list, returning != null ? "returning" : "throwing", last);
        String pointcut = before != null ? before.value() : returning != null ? returning.value() : throwing.value();
        return alternatives(pointcut).stream().map(own -> kind + ": (" + own + ")").toList();
    }

    /** The calls of the predicates that the advice's annotations link to. */
    private static String guard(Method advice, String head) {
        List<String> names = Arrays.stream(advice.getParameters()).map(Parameter::getName).toList();
        boolean bindsTarget = !names.isEmpty() && head.contains("target(" + names.get(0) + ")");
        List<String> tests = new ArrayList<>(List.of("true"));
        for (Annotation annotation : advice.getAnnotations()) {
            PredicateLink link = annotation.annotationType().getAnnotation(PredicateLink.class);
            if (link == null) {
                continue;
            }
            List<String> arguments = new ArrayList<>(List.of(bindsTarget ? names.get(0) : "thisJoinPoint.getTarget()"));
            if (link.arguments()) {
                arguments.add("new Object[] {" + String.join(", ", names) + "}");
            }
            all("\\((true|false)\\)", annotation.toString()).forEach(value -> arguments.add(value.group(1)));
            tests.add(link.value().getName() + "." + link.method() + "(" + String.join(", ", arguments) + ")");
        }
        return String.join(" && ", tests);
    }
}
