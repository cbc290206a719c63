import java.util.List;

/** Generates the program for a seed: it decides which methods there are, and has the other generators fill them. */
final class Generator {
    final Program program;
    final Dice dice;
    final Statements statements = new Statements(this);
    final Sites sites = new Sites(this);
    final Conditions conditions = new Conditions(this);
    final Locking locking = new Locking(this);
    final HandOffs handOffs = new HandOffs(this);
    private int nameCount;

    private Generator(long seed) {
        program = new Program(seed);
        dice = new Dice(seed);
    }

    static Program generate(long seed) {
        Generator generator = new Generator(seed);
        generator.chooseFeatures();
        generator.addEntries();
        return generator.program;
    }

    String newName(String stem) {
        return stem + ++nameCount;
    }

    /** Generates a method for a call in the scope. Its body prefers the hint's rule, which it may also declare. */
    Method newCallee(Scope caller, Scope.Hint hint) {
        Method method = newOrdinaryMethod(hint.rule(), dice.percent(75));
        Scope scope = calleeScope(method, caller, hint);
        fill(scope);
        addOverride(method, scope);
        return method;
    }

    /** Generates a private method without parameters, for a method reference. */
    Method newCallback(Scope caller, Scope.Hint hint) {
        Method method = new Method(Method.Kind.CALLBACK, newName("callback"));
        method.isPrivate = true;
        fill(calleeScope(method, caller, hint));
        return method;
    }

    private void chooseFeatures() {
        List<Guard> common = List.of(Guard.THIS, Guard.THIS, Guard.LOCK, Guard.LOCK, Guard.READ_WRITE);
        int wanted = 1 + dice.below(2);
        while (program.guards.size() < wanted) {
            Guard guard = dice.pick(dice.percent(35) ? common : List.of(Guard.values()));
            if (!program.guards.contains(guard)) {
                program.guards.add(guard);
            }
        }
        program.hasSubclass = dice.percent(40);
        program.hasPrivateLocks = dice.percent(50);
        String modifier = dice.oneOf("", "static ");
        program.members.offer(
            "armed", "private " + modifier + "boolean armed;\npublic void arm(boolean on) { armed = on; }");
    }

    private void addEntries() {
        if (dice.percent(20)) {
            fill(new Scope(new Method(Method.Kind.LISTENER, "listener"), 1).hint(Rule.ONLY_EVENT, "this"));
        }
        for (int left = 2 + dice.below(2); left > 0; left--) {
            Method method = newOrdinaryMethod(sites.anyRule(), false);
            Scope scope = new Scope(method, 1 + dice.below(3));
            fill(scope);
            addOverride(method, scope);
        }
        if (dice.percent(40)) {
            fill(new Scope(new Method(Method.Kind.MAIN, "main"), 2));
        }
        if (dice.percent(25)) {
            Scope scope = new Scope(new Method(Method.Kind.CONSTRUCTOR, "constructor"), 1 + dice.below(2));
            fill(scope.hint(Rule.guardedBy(dice.pick(program.guards)), "this"));
        }
        if (dice.percent(15)) {
            Scope scope = new Scope(new Method(Method.Kind.INITIALISER, "initialiser"), 1 + dice.below(2));
            fill(scope.hint(Rule.guardedBy(dice.pick(program.guards)), "self"));
        }
    }

    private Method newOrdinaryMethod(Rule possibleRule, boolean isPrivate) {
        Method.Kind kind = dice.percent(70) ? Method.Kind.INSTANCE
            : dice.pick(List.of(Method.Kind.STATIC, Method.Kind.STATIC, Method.Kind.INNER));
        Method method = new Method(kind, newName(isPrivate ? "helper" : "work"));
        method.isPrivate = isPrivate;
        boolean suitsRule = switch (kind) {
            case STATIC -> possibleRule.suitsStaticMember();
            case INNER -> possibleRule.guard() == null;
            default -> true;
        };
        if (suitsRule && dice.percent(35)) {
            method.rule = possibleRule;
        } else if (kind != Method.Kind.INNER && program.guards.contains(monitorOf(method))) {
            method.isSynchronized = dice.percent(35);
        }
        Guard guard = method.rule == null ? null : method.rule.guard();
        boolean suitsInterface = guard == null || guard == Guard.THIS;
        method.isInInterface = kind == Method.Kind.INSTANCE && !isPrivate && suitsInterface && dice.percent(25);
        return method;
    }

    private static Guard monitorOf(Method method) {
        return method.kind == Method.Kind.STATIC ? Guard.CLASS : Guard.THIS;
    }

    private Scope calleeScope(Method method, Scope caller, Scope.Hint hint) {
        Scope scope = new Scope(method, caller.depth - 1);
        scope.blocked = caller.blocked;
        scope.taken = caller.taken;
        return scope.hint(hint.rule(), scope.self);
    }

    private void fill(Scope scope) {
        Method method = scope.method;
        if (method.rule != null) {
            scope.hint(method.rule, scope.self);
            if (method.rule.guard() != null) {
                method.guards.add(method.rule.guard());
            }
        }
        if (method.isSynchronized) {
            scope.take(monitorOf(method), scope.self, true);
        }
        statements.block(scope);
        program.methods.add(method);
    }

    /** Sometimes overrides a method. The override inherits its rule, but not {@code synchronized}. */
    private void addOverride(Method method, Scope original) {
        if (!program.hasSubclass || method.isPrivate || method.kind != Method.Kind.INSTANCE || dice.percent(40)) {
            return;
        }
        Method override = new Method(Method.Kind.OVERRIDE, method.name);
        override.rule = method.rule;
        Scope scope = new Scope(override, 1);
        scope.context = "override of " + method.name;
        original.hints.forEach(hint -> scope.hint(hint.rule(), scope.self));

        // The override must not call the method that it replaces, except through super.
        program.methods.remove(method);
        if (dice.percent(40)) {
            sites.call(scope, method, scope.self, "super." + method.name + "(" + Method.ARGUMENTS + ");");
            override.callees.remove(method);
        }
        fill(scope);
        method.callees.add(override);
        program.methods.add(method);
    }
}
