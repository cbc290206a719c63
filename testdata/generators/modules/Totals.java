import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts what the programs have shown. */
final class Totals {
    private final Map<String, Integer> verdicts = new TreeMap<>();
    private final Map<String, Integer> wrongByKind = new TreeMap<>();
    private int programs;
    private int runs;
    private int failingRuns;
    private int crashes;

    void add(List<Obligation> obligations, List<Run> programRuns, Judge judge) {
        programs++;
        runs += programRuns.size();
        failingRuns += judge.failingRuns();
        obligations.forEach(obligation -> verdicts.merge(obligation.verdict(), 1, Integer::sum));
        judge.wrongVerdicts().forEach(wrong -> wrongByKind.merge(wrong.kind(), 1, Integer::sum));
    }

    void addCrash() {
        crashes++;
    }

    boolean isClean() {
        return crashes == 0 && wrongByKind.isEmpty() && !isVacuous();
    }

    void print() {
        if (isVacuous()) System.out.println("The test is vacuous: it needs a proof, a refutation and a failing run.");
        if (crashes > 0) System.out.println(crashes + " batches got no verdicts.");
        wrongByKind.forEach((kind, count) -> System.out.println("wrongly " + kind + ": " + count));
        int wrong = wrongByKind.values().stream().mapToInt(Integer::intValue).sum();
        System.out.println(programs + " programs; obligations: " + count("proved") + " proved, " + count("refuted")
                + " refuted, " + count("unknown") + " unknown; " + runs + " runs, " + failingRuns + " failing; " + wrong
                + " wrong verdicts");
    }

    private boolean isVacuous() {
        return count("proved") == 0 || count("refuted") == 0 || failingRuns == 0;
    }

    private int count(String verdict) {
        return verdicts.getOrDefault(verdict, 0);
    }
}
