/** An annotation and its meaning, as docs/rules.md gives it. The guard of a thread rule is null. */
record Rule(Form form, Guard guard) {
    static final Rule ONLY_EVENT = new Rule(Form.ONLY_EVENT, null);
    static final Rule NOT_EVENT = new Rule(Form.NOT_EVENT, null);

    enum Form {
        ONLY_EVENT("onlyEvent"),
        NOT_EVENT("notEvent"),
        GUARDED_BY("guardedBy"),
        GUARDED_BY_WRITE_SIDE("writeGuardedBy"),
        HOLDING("holding"),
        NOT_HOLDING("notHolding"),
        SYNCHRONIZED_THIS("onlySynchronized"),
        NOT_SYNCHRONIZED_THIS("notSynchronized");

        private final String prefix;

        Form(String prefix) {
            this.prefix = prefix;
        }
    }

    static Rule guardedBy(Guard guard) {
        return new Rule(Form.GUARDED_BY, guard);
    }

    /** Returns the name of the empty method that has this rule. */
    String methodName() {
        return form.prefix + (guard == null ? "" : guard.suffix);
    }

    boolean suitsStaticMember() {
        return guard == null || guard.isStatic();
    }

    /** Tells whether constructors and class initialisers are exempt, which they are only from {@code GuardedBy}. */
    boolean hasExemptions() {
        return form == Form.GUARDED_BY || form == Form.GUARDED_BY_WRITE_SIDE;
    }

    String annotation() {
        return switch (form) {
            case ONLY_EVENT -> "@OnlyEventThread";
            case NOT_EVENT -> "@NotEventThread";
            case GUARDED_BY -> "@GuardedBy(\"" + guard.expression + "\")";
            case GUARDED_BY_WRITE_SIDE -> "@GuardedBy(\"" + guard.expression + ".writeLock()\")";
            case HOLDING -> "@Holding(\"" + guard.expression + "\")";
            case NOT_HOLDING -> "@NotHolding(\"" + guard.expression + "\")";
            case SYNCHRONIZED_THIS -> "@OnlySynchronizedThis";
            case NOT_SYNCHRONIZED_THIS -> "@NotSynchronizedThis";
        };
    }

    /** Returns the Java test that a call on the receiver keeps this rule without an exemption. */
    String holds(String receiver) {
        return switch (form) {
            case ONLY_EVENT -> "EventQueue.isDispatchThread()";
            case NOT_EVENT -> "!EventQueue.isDispatchThread()";
            case GUARDED_BY, HOLDING, SYNCHRONIZED_THIS -> guard.isHeld(receiver, false);
            case GUARDED_BY_WRITE_SIDE -> guard.isHeld(receiver, true);
            case NOT_HOLDING, NOT_SYNCHRONIZED_THIS -> "!" + guard.isHeld(receiver, false);
        };
    }
}
