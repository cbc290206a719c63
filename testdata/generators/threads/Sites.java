import java.util.ArrayList;
import java.util.List;

/** Generates the sites, each with the probe that tests its rule. */
final class Sites {
    private final Generator generator;

    Sites(Generator generator) {
        this.generator = generator;
    }

    Rule anyRule() {
        Dice dice = generator.dice;
        if (dice.percent(35)) {
            return dice.percent(60) ? Rule.ONLY_EVENT : Rule.NOT_EVENT;
        }
        return anyRuleAbout(dice.pick(generator.program.guards));
    }

    String anyReceiver(Scope scope) {
        return generator.dice.percent(70) ? scope.self : generator.dice.oneOf("other", scope.self + ".cursor");
    }

    /** Chooses a rule and a receiver, which are mostly those of a hint. */
    Scope.Hint aim(Scope scope) {
        Dice dice = generator.dice;
        if (scope.hints.isEmpty() || dice.percent(7)) {
            return new Scope.Hint(anyRule(), anyReceiver(scope));
        }
        Scope.Hint hint = dice.percent(60) ? scope.hints.get(scope.hints.size() - 1) : dice.pick(scope.hints);
        Rule rule = hint.rule();
        if (rule.form() == Rule.Form.GUARDED_BY) {
            rule = anyRuleAbout(rule.guard());
        }
        return new Scope.Hint(rule, dice.percent(15) ? anyReceiver(scope) : hint.receiver());
    }

    /** Emits a field access, or a call of an empty method with a rule. */
    void emit(Scope scope) {
        emit(scope, aim(scope));
    }

    void emit(Scope scope, Scope.Hint aim) {
        Rule rule = aim.rule();
        if (rule.form() == Rule.Form.GUARDED_BY && generator.dice.percent(45)) {
            access(scope, rule.guard(), aim.receiver());
        } else if (rule.suitsStaticMember() && generator.dice.percent(50)) {
            statement(scope, Site.Kind.CALL, rule, "Box.class", emptyMethod(rule, true) + "();");
        } else {
            String receiver = aim.receiver();
            statement(scope, Site.Kind.CALL, rule, receiver, receiver + "." + emptyMethod(rule, false) + "();");
        }
    }

    /** Emits a statement that calls a generated method. It is a site if that method has a rule. */
    void call(Scope scope, Method callee, String receiver, String text) {
        scope.method.callees.add(callee);
        if (callee.rule == null) {
            scope.emit(text);
        } else {
            String owner = callee.kind == Method.Kind.STATIC ? "Box.class" : receiver;
            statement(scope, Site.Kind.CALL, callee.rule, owner, text);
        }
    }

    /** Emits a statement that needs a rule to hold for an owner, which is {@code Box.class} for a static member. */
    void statement(Scope scope, Site.Kind kind, Rule rule, String owner, String text) {
        Site site = newSite(scope, kind, rule);
        scope.method.body.add(new Line(text, probe(site, rule, owner) + text, site));
    }

    /** Emits a line with a method reference, as a {@code Runnable}, between two pieces of text. */
    void reference(Scope scope, String before, String after) {
        Scope.Hint aim = aim(scope);
        Rule rule = aim.rule();
        Site site = newSite(scope, Site.Kind.REFERENCE, rule);
        String plain;
        String probed;
        if (rule.suitsStaticMember() && generator.dice.percent(50)) {
            plain = "Box::" + emptyMethod(rule, true);
            probed = "() -> { " + probe(site, rule, "Box.class") + "}";
        } else {
            plain = aim.receiver() + "::" + emptyMethod(rule, false);
            probed = "Probe.bind(" + aim.receiver() + ", it -> { " + probe(site, rule, "it") + "})";
        }
        scope.method.body.add(new Line(before + plain + after, before + probed + after, site));
    }

    /** Emits a {@code forEach} that gives receivers to an unbound method reference. */
    void unboundReference(Scope scope) {
        Scope.Hint aim = aim(scope);
        Site site = newSite(scope, Site.Kind.REFERENCE, aim.rule());
        String before = "Arrays.asList(" + aim.receiver() + generator.dice.oneOf("", ", other") + ").forEach(";
        String plain = before + "Box::" + emptyMethod(aim.rule(), false) + ");";
        scope.method.body.add(new Line(plain, before + "it -> { " + probe(site, aim.rule(), "it") + "});", site));
    }

    private Rule anyRuleAbout(Guard guard) {
        List<Rule.Form> forms = new ArrayList<>(List.of(Rule.Form.HOLDING));
        if (guard.kind == Guard.Kind.READ_WRITE) {
            forms.add(Rule.Form.GUARDED_BY_WRITE_SIDE);
        } else if (guard.kind != Guard.Kind.STAMPED) {
            forms.add(Rule.Form.NOT_HOLDING);
        }
        if (guard == Guard.THIS) {
            forms.addAll(List.of(Rule.Form.SYNCHRONIZED_THIS, Rule.Form.NOT_SYNCHRONIZED_THIS));
        }
        return generator.dice.percent(75) ? Rule.guardedBy(guard) : new Rule(generator.dice.pick(forms), guard);
    }

    private void access(Scope scope, Guard guard, String receiver) {
        Dice dice = generator.dice;
        Rule rule = Rule.guardedBy(guard);
        boolean writes = dice.percent(50);
        if (guard == Guard.ITSELF) {
            String text = writes ? receiver + ".items.add(1);" : "sink = " + receiver + ".items.size();";
            statement(scope, Site.Kind.FIELD, rule, receiver, text);
            return;
        }
        String owner = receiver;
        String exemption = "isUnshared";
        String field;
        if (guard == Guard.THIS && (scope.method.kind == Method.Kind.INNER || dice.percent(20))) {
            // A class initialiser is exempt for the objects of its own class, and not for their inner objects.
            exemption = "isUnderConstruction";
            field = receiver.equals("Box.this") && scope.method.kind == Method.Kind.INNER ? "count"
                : receiver + ".inner.count";
        } else if (guard.isStatic() && dice.percent(70)) {
            owner = "Box.class";
            field = declare("total" + guard.suffix, rule, "static int", ";");
        } else {
            field = receiver + "." + declare("value" + guard.suffix, rule, "int", ";");
        }
        Site site = newSite(scope, Site.Kind.FIELD, rule);
        String text = writes ? field + " = 1;" : "sink = " + field + ";";
        String test = guard.isHeld(receiver, writes) + " || Probe." + exemption + "(" + owner + ")";
        scope.method.body.add(new Line(text, probe(site, owner, test) + text, site));
    }

    private String emptyMethod(Rule rule, boolean isStatic) {
        String name = rule.methodName() + (isStatic ? "Static" : "");
        return declare(name, rule, isStatic ? "static void" : "void", "() {}");
    }

    private String declare(String name, Rule rule, String type, String ending) {
        String visibility = generator.dice.oneOf(" ", " private ");
        generator.program.members.offer(name, rule.annotation() + visibility + type + " " + name + ending);
        return name;
    }

    private Site newSite(Scope scope, Site.Kind kind, Rule rule) {
        if (rule.guard() != null) {
            scope.method.guards.add(rule.guard());
        }
        return generator.program.newSite(kind, scope.context);
    }

    private static String probe(Site site, Rule rule, String owner) {
        String exemption = rule.hasExemptions() ? " || Probe.isUnshared(" + owner + ")" : "";
        return probe(site, owner, rule.holds(owner) + exemption);
    }

    private static String probe(Site site, String owner, String test) {
        return "Probe.site(" + site.id() + ", " + owner + ", " + test + "); ";
    }
}
