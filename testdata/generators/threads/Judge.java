import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;

/** Compares verdicts with what the runs have shown, prints the wrong ones, and keeps the totals. */
final class Judge {
    private final Map<Verdicts.Verdict, Integer> sites = new EnumMap<>(Verdicts.Verdict.class);
    private final Map<String, Integer> wrongByKind = new TreeMap<>();
    private int programs;
    /** The refutations that no run confirms, but for which the runs are no fair test. */
    private int unjudged;
    private long runs;
    private long failingRuns;

    void judge(Renderer.Rendering rendering, Path source, Map<Integer, Verdicts.Verdict> verdicts, Observations seen) {
        programs++;
        runs += seen.runs;
        failingRuns += seen.failingRuns;
        String place = "seed " + rendering.program().seed + ": " + source + ":";
        rendering.sitesByLine().forEach((line, site) -> {
            Verdicts.Verdict verdict = verdicts.getOrDefault(line, Verdicts.Verdict.PROVED);
            sites.merge(verdict, 1, Integer::sum);
            if (verdict == Verdicts.Verdict.PROVED && seen.failedFirst.containsKey(site.id())) {
                String detail = "in " + site.context() + "\n  run: " + seen.failedFirst.get(site.id());
                report(place + line, "proved " + site.kind().label + " fails", detail);
            } else if (verdict == Verdicts.Verdict.REFUTED && !seen.failed.contains(site.id())) {
                judgeUnconfirmedRefutation(place + line, site, seen);
            }
        });
        new TreeMap<>(verdicts).forEach((line, verdict) -> {
            if (verdict == Verdicts.Verdict.REFUTED && !rendering.sitesByLine().containsKey(line)) {
                report(place + line, "refuted line has no site", "no rule applies there");
            }
        });
    }

    /** Prints the totals, and tells whether the test has passed. */
    boolean conclude() {
        int proved = sites.getOrDefault(Verdicts.Verdict.PROVED, 0);
        int refuted = sites.getOrDefault(Verdicts.Verdict.REFUTED, 0);
        int unknown = sites.getOrDefault(Verdicts.Verdict.UNKNOWN, 0);
        int wrong = wrongByKind.values().stream().mapToInt(Integer::intValue).sum();
        System.out.printf("programs: %d%n", programs);
        System.out.printf(
            "sites: %d proved, %d refuted (%d not judged), %d unknown%n", proved, refuted, unjudged, unknown);
        System.out.printf("runs: %d (%d failing)%nwrong verdicts: %d%n", runs, failingRuns, wrong);
        wrongByKind.forEach((kind, count) -> System.out.println("  " + kind + ": " + count));
        boolean isVacuous = proved == 0 || refuted == 0 || failingRuns == 0;
        if (isVacuous) {
            System.out.println("The test is vacuous: it needs a proved site, a refuted site and a failing run.");
        }
        return wrong == 0 && !isVacuous;
    }

    /** A refutation may take it that earlier calls return, so a deadlock or a misused lock excuses it. */
    private void judgeUnconfirmedRefutation(String place, Site site, Observations seen) {
        boolean isReached = seen.reached.contains(site.id());
        if (seen.incomplete.contains(site.id()) || (!isReached && seen.obstructed.contains(site.id()))) {
            unjudged++;
            return;
        }
        String kind = "refuted " + site.kind().label + (isReached ? " always holds" : " is never reached");
        report(place, kind, "in " + site.context() + "\n  it fails in none of the " + seen.runs + " runs");
    }

    private void report(String place, String kind, String detail) {
        wrongByKind.merge(kind, 1, Integer::sum);
        System.out.println(place + ": " + kind + "\n  " + detail);
    }
}
