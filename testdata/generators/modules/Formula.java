import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A formula of a contract, which can be printed and evaluated.
 *
 * <p>A value is a BigInteger, a Double, a Boolean, a Set, an int[] or another reference.
 */
sealed interface Formula {
    Formula NULL = new Literal(null);

    String text();

    Object value(Map<String, Object> names);

    default boolean holds(Map<String, Object> names) {
        return (Boolean) value(names);
    }

    /** Returns the text with the parentheses that an operand needs. */
    default String operand() {
        return text();
    }

    default Formula with(String operator, Formula right) {
        return new Binary(this, operator, right);
    }

    default Formula with(String operator, long right) {
        return with(operator, number(right));
    }

    default Formula between(long least, long most) {
        return number(least).with("<=", this).with("&&", with("<=", most));
    }

    static Formula name(String name) {
        return new Name(name);
    }

    static Formula number(long value) {
        return new Literal(BigInteger.valueOf(value));
    }

    static Formula conjunction(List<Formula> parts) {
        return parts.stream().reduce((left, right) -> left.with("&&", right)).orElseThrow();
    }

    static boolean allHold(List<Formula> formulas, Map<String, Object> names) {
        return formulas.stream().allMatch(formula -> formula.holds(names));
    }

    /** Says that a formula reads through null or outside an array, so that it has no value. */
    final class Undefined extends RuntimeException {
        private static final long serialVersionUID = 1;

        Undefined() {
            super(null, null, false, false);
        }
    }

    record Name(String text) implements Formula {
        @Override
        public Object value(Map<String, Object> names) {
            if (!names.containsKey(text)) throw new IllegalStateException(text + " has no value");
            return names.get(text);
        }
    }

    record Literal(Object constant) implements Formula {
        @Override
        public String text() {
            return String.valueOf(constant);
        }

        @Override
        public Object value(Map<String, Object> names) {
            return constant;
        }
    }

    record Not(Formula negated) implements Formula {
        @Override
        public String text() {
            return "!" + negated.operand();
        }

        @Override
        public Object value(Map<String, Object> names) {
            return !negated.holds(names);
        }
    }

    record Cardinality(Formula set) implements Formula {
        @Override
        public String text() {
            return "card(" + set.text() + ")";
        }

        @Override
        public Object value(Map<String, Object> names) {
            return BigInteger.valueOf(((Set<?>) set.value(names)).size());
        }
    }

    record Length(Formula array) implements Formula {
        @Override
        public String text() {
            return array.text() + ".length";
        }

        @Override
        public Object value(Map<String, Object> names) {
            if (array.value(names) instanceof int[] elements) return BigInteger.valueOf(elements.length);
            throw new Undefined();
        }
    }

    record Element(Formula array, Formula index) implements Formula {
        @Override
        public String text() {
            return array.text() + "[" + index.text() + "]";
        }

        @Override
        public Object value(Map<String, Object> names) {
            int at = ((BigInteger) index.value(names)).intValueExact();
            if (array.value(names) instanceof int[] elements && 0 <= at && at < elements.length) {
                return BigInteger.valueOf(elements[at]);
            }
            throw new Undefined();
        }
    }

    /** Says that the body holds for each index {@code i} of an array. */
    record ForEachIndex(Formula array, Formula body) implements Formula {
        static final Formula INDEX = name("i");

        @Override
        public String text() {
            return "forall int i: 0 <= i && i < " + new Length(array).text() + " => " + body.operand();
        }

        @Override
        public String operand() {
            return "(" + text() + ")";
        }

        @Override
        public Object value(Map<String, Object> names) {
            int length = ((BigInteger) new Length(array).value(names)).intValueExact();
            Map<String, Object> inner = new TreeMap<>(names);
            for (int i = 0; i < length; i++) {
                inner.put(INDEX.text(), BigInteger.valueOf(i));
                if (!body.holds(inner)) return false;
            }
            return true;
        }
    }

    record Binary(Formula left, String operator, Formula right) implements Formula {
        @Override
        public String text() {
            return left.operand() + " " + operator + " " + right.operand();
        }

        @Override
        public String operand() {
            return "(" + text() + ")";
        }

        @Override
        public Object value(Map<String, Object> names) {
            return switch (operator) {
                case "&&" -> left.holds(names) && right.holds(names);
                case "||" -> left.holds(names) || right.holds(names);
                case "=>" -> !left.holds(names) || right.holds(names);
                case "<=>" -> left.holds(names) == right.holds(names);
                default -> apply(left.value(names), right.value(names));
            };
        }

        private Object apply(Object first, Object second) {
            if (first instanceof BigInteger a && second instanceof BigInteger b) return onIntegers(a, b);
            if (first instanceof Number a && second instanceof Number b)
                return compare(a.doubleValue(), b.doubleValue());
            if (first instanceof Set<?> a && second instanceof Set<?> b) return onSets(a, b);
            return switch (operator) {
                case "==" -> first == second;
                case "!=" -> first != second;
                default -> throw new IllegalStateException(text());
            };
        }

        private Object onIntegers(BigInteger a, BigInteger b) {
            return switch (operator) {
                case "+" -> a.add(b);
                case "-" -> a.subtract(b);
                default -> compare(a.compareTo(b), 0);
            };
        }

        private boolean compare(double a, double b) {
            return switch (operator) {
                case "==" -> a == b;
                case "!=" -> a != b;
                case "<" -> a < b;
                case "<=" -> a <= b;
                case ">" -> a > b;
                case ">=" -> a >= b;
                default -> throw new IllegalStateException(text());
            };
        }

        private Object onSets(Set<?> a, Set<?> b) {
            Set<Object> combined = new HashSet<>(a);
            switch (operator) {
                case "+" -> combined.addAll(b);
                case "-" -> combined.removeAll(b);
                case "in", "sub" -> {
                    return b.containsAll(a);
                }
                case "==" -> {
                    return a.equals(b);
                }
                default -> throw new IllegalStateException(text());
            }
            return combined;
        }
    }
}
