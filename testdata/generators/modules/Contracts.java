import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Chooses each method's {@code @Ensures} and {@code @Modifies} from what its runs did.
 *
 * <p>A true postcondition is as tight as the runs allow. A false one fails in few runs, and often
 * denies just one outcome, so a verifier proves it if it gets any feature on that path wrong.
 */
final class Contracts {
    private static final int CANDIDATES = 12;

    private final Program program;
    private final Method method;
    private final Dice dice;
    private final List<Event.Left> exits = new ArrayList<>();
    private final List<Map<String, Object>> returns = new ArrayList<>();

    private Contracts(Program program, Method method, List<Run> runs) {
        this.program = program;
        this.method = method;
        dice = program.dice;
        for (Run run : runs) {
            for (Event event : run.events()) {
                if (event instanceof Event.Left exit
                        && exit.method() == method
                        && exit.wasConsistent()
                        && Formula.allHold(method.requires, exit.values())) {
                    exits.add(exit);
                    if (exit.isNormal()) returns.add(exit.values());
                }
            }
        }
    }

    static void choose(Program program, List<Run> runs) {
        for (Method method : program.methods) {
            if (!method.hasFrame() && method.shape != Method.Shape.CONSTRUCTOR) continue;
            Contracts contracts = new Contracts(program, method, runs);
            if (method.hasFrame()) contracts.chooseFrame();
            if (method.ensures.isEmpty()) contracts.choosePostcondition();
        }
    }

    private void chooseFrame() {
        for (String name : program.abstractNames()) {
            boolean changes = exits.stream()
                    .anyMatch(
                            exit -> !exit.values().get(name).equals(exit.state().get(name)));
            if (dice.chance(changes ? 85 : 15)) method.modifies.add(name);
        }
    }

    private void choosePostcondition() {
        if (returns.isEmpty()) {
            if (method.returnType.equals("int"))
                method.ensures.add(Formula.name("result").with("==", 0));
            return;
        }
        List<Formula> subjects = subjects();
        if (subjects.isEmpty()) return;
        // A caller's proof says more if the contract that it relies on is true.
        boolean wantsTrue = dice.chance(method.shape == Method.Shape.ENTRY ? 45 : 75);
        Formula subject = dice.pick(subjects);
        List<Map<String, Object>> outcomes = distinctOutcomes(subject);
        Formula best = null;
        long fewest = Long.MAX_VALUE;
        // The first true candidate will do, while the false ones compete for the fewest failures.
        for (int i = 0; i < CANDIDATES && !outcomes.isEmpty() && fewest > 0; i++) {
            Map<String, Object> witness = dice.pick(outcomes);
            Formula claim = wantsTrue ? describe(subject, witness, outcomes) : deny(subject, witness, outcomes);
            Formula candidate = guard(claim, witness);
            try {
                long failures = returns.stream()
                        .filter(values -> !candidate.holds(values))
                        .count();
                if (wantsTrue == (failures == 0) && failures < fewest) {
                    best = candidate;
                    fewest = failures;
                }
            } catch (Formula.Undefined e) {
                // A formula that has no value in some run could not be judged.
            }
        }
        if (best != null) method.ensures.add(best);
    }

    /** Returns the terms for what the call produces. Some are listed more than once, to be chosen more often. */
    private List<Formula> subjects() {
        List<Formula> subjects = new ArrayList<>();
        Formula result = Formula.name("result");
        if (method.returnType.equals("int[]")) {
            subjects.addAll(List.of(new Formula.Length(result), element(result), element(result)));
        } else if (!method.returnType.equals("void")) {
            subjects.addAll(List.of(result, result));
        }
        for (String name : program.abstractNames()) {
            boolean isSet = name.equals(Program.OPEN);
            if (isSet ? method.has(Parameter.Kind.NODE) : method.modifies.contains(name) || !method.hasFrame()) {
                subjects.addAll(List.of(Formula.name(name + "'"), Formula.name(name + "'")));
            }
        }
        if (method.has(Parameter.Kind.ARRAY)) {
            Formula after = Formula.name("array'");
            Formula index = Formula.ForEachIndex.INDEX;
            Formula before = Formula.name("array");
            Formula same = new Formula.Element(after, index).with("==", new Formula.Element(before, index));
            subjects.addAll(List.of(element(after), element(after), new Formula.ForEachIndex(before, same)));
        }
        return subjects;
    }

    private Formula element(Formula array) {
        return new Formula.Element(array, Formula.number(dice.between(0, 1)));
    }

    /** Returns one return for each value of the subject, so that a rare outcome is as likely as any. */
    private List<Map<String, Object>> distinctOutcomes(Formula subject) {
        Map<Object, Map<String, Object>> outcomes = new LinkedHashMap<>();
        for (Map<String, Object> values : returns) {
            try {
                outcomes.merge(subject.value(values), values, (kept, other) -> dice.chance(25) ? other : kept);
            } catch (Formula.Undefined e) {
                // The subject has no value in this run.
            }
        }
        return new ArrayList<>(outcomes.values());
    }

    /** Returns a claim about the subject that holds in the witness. */
    private Formula describe(Formula subject, Map<String, Object> witness, List<Map<String, Object>> outcomes) {
        Object value = subject.value(witness);
        List<Formula> claims = new ArrayList<>();
        if (value instanceof Boolean truth) {
            claims.add(truth ? subject : new Formula.Not(subject));
            for (Formula fact : facts(witness)) claims.add(subject.with("<=>", truth ? fact : new Formula.Not(fact)));
        } else if (value instanceof BigInteger number) {
            List<BigInteger> all = outcomes.stream()
                    .map(values -> (BigInteger) subject.value(values))
                    .sorted()
                    .toList();
            claims.add(subject.between(
                    all.get(0).longValue(), all.get(all.size() - 1).longValue()));
            claims.add(subject.with("==", number.longValue()));
            for (Formula input : numericInputs(witness)) {
                BigInteger offset = number.subtract((BigInteger) input.value(witness));
                if (offset.bitLength() < 32) claims.add(subject.with("==", input.with("+", offset.longValue())));
            }
        } else {
            claims.addAll(fixedClaims(subject, value));
            claims.removeIf(claim -> !claim.holds(witness));
        }
        return dice.pick(claims);
    }

    /** Returns a claim about the subject that is likely to fail in the witness or in few other runs. */
    private Formula deny(Formula subject, Map<String, Object> witness, List<Map<String, Object>> outcomes) {
        Object value = subject.value(witness);
        if (outcomes.size() > 1 && dice.chance(25)) return describe(subject, dice.pick(outcomes), outcomes);
        if (value instanceof Boolean truth) return truth ? new Formula.Not(subject) : subject;
        if (value instanceof BigInteger number)
            return subject.with(dice.pick("!=", "!=", "!=", "<", ">"), number.longValue());
        return dice.pick(fixedClaims(subject, value));
    }

    /** Returns claims about a set or a floating-point number, of which some hold for any value. */
    private static List<Formula> fixedClaims(Formula subject, Object value) {
        if (value instanceof Set) {
            Formula before = Formula.name(Program.OPEN);
            Formula node = Formula.name(Parameter.Kind.NODE.variable);
            return List.of(
                    subject.with("==", before.with("+", node)),
                    subject.with("==", before.with("-", node)),
                    subject.with("==", before),
                    subject.with("sub", before),
                    node.with("in", subject));
        }
        return List.of(
                subject.with("==", 0),
                subject.with("!=", 0),
                subject.with(">", 0),
                subject.with("==", subject),
                subject.with("<", 1).with("||", subject.with(">=", 1)),
                subject.with("<=", 0).with("||", subject.with(">=", 1)));
    }

    /** Restricts a claim to none, one or all of the facts that hold on entry in the witness. */
    private Formula guard(Formula claim, Map<String, Object> witness) {
        List<Formula> facts = facts(witness);
        List<Formula> conditions = new ArrayList<>();
        if (witness.get("array") instanceof int[] elements) {
            conditions.add(Formula.name("array").with("!=", Formula.NULL));
            conditions.add(new Formula.Length(Formula.name("array")).with("==", elements.length));
        }
        if (!facts.isEmpty() && dice.chance(55)) conditions.addAll(dice.chance(60) ? facts : List.of(dice.pick(facts)));
        return conditions.isEmpty() ? claim : Formula.conjunction(conditions).with("=>", claim);
    }

    private List<Formula> facts(Map<String, Object> witness) {
        List<Formula> facts = new ArrayList<>();
        for (Formula input : numericInputs(witness))
            facts.add(input.with("==", new Formula.Literal(input.value(witness))));
        for (String name : inputNames()) {
            if (witness.get(name) instanceof Boolean truth)
                facts.add(truth ? Formula.name(name) : new Formula.Not(Formula.name(name)));
        }
        return facts;
    }

    private List<Formula> numericInputs(Map<String, Object> witness) {
        List<Formula> inputs = new ArrayList<>();
        for (String name : inputNames()) {
            if (witness.get(name) instanceof BigInteger) inputs.add(Formula.name(name));
        }
        if (witness.get("array") instanceof int[] elements) {
            for (int i = 0; i < elements.length; i++)
                inputs.add(new Formula.Element(Formula.name("array"), Formula.number(i)));
        }
        return inputs;
    }

    /** Returns the abstractions and the parameters, but for those whose boxes would be taken for numbers. */
    private List<String> inputNames() {
        List<String> names = new ArrayList<>(program.abstractNames());
        for (Parameter parameter : method.parameters) {
            if (parameter.kind() != Parameter.Kind.OBJECT && parameter.kind() != Parameter.Kind.BOXED)
                names.add(parameter.name());
        }
        return names;
    }
}
