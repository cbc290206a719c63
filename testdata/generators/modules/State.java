/** Writes uses of the module's fields, which its invariants and abstractions speak of. */
final class State {
    private State() {}

    static void counter(Body body) {
        body.program.useCounter();
        if (body.dice.chance(25)) {
            body.oneOf("t += x;", "t = x - y;", "t /= x + 1;", "t = 4 / (y - 2);");
            return;
        }
        body.change(body.dice.pick(
                "if (t >= 0 && t <= 2) { x = t; y = t; }",
                "if (t >= 0 && t <= 3) { x = t; y = t; }",
                "if (x < 2) { x++; y++; }",
                "if (x < 2) { x++; y++; }",
                "if (x > 0) y = --x;",
                "if (x > 0) y = x--;",
                "x = 0; y = 0;",
                "x = y = 2 - x;",
                "t = x; x = 1; y = 1;"));
    }

    static void switchField(Body body) {
        body.program.useSwitch();
        if (body.dice.chance(30)) {
            body.use(Parameter.Kind.BOOLEAN);
            body.oneOf("isOn = flag;", "isOn ^= flag;", "isOn &= flag;");
            return;
        }
        body.oneOf("isOn = true;", "isOn = !isOn;", "isOn = $test;", "if (isOn) t++;", "if ($test) isOn = false;");
    }

    static void node(Body body) {
        body.program.useNodes();
        body.use(Parameter.Kind.NODE);
        body.oneOf(
                "node.isOpen = true;",
                "node.isOpen = false;",
                "node.isOpen = $test;",
                "if (node.isOpen) t++;",
                "node.isOpen = !node.isOpen;");
    }

    static void arrayField(Body body) {
        body.notExhaustive();
        body.program.useObject("int[]", "cells", "new int[3]");
        body.oneOf("cells[$index] = t;", "t = cells[1]++;", "cells[0] = 1; cells[$index] = 2; t = cells[0];");
    }

    /** Breaks an invariant for a while, so that a throw or a callback in between is a fault. */
    static void brokenInvariant(Body body) {
        body.program.useCounter();
        body.change("y = -1;");
        body.nestedHazard();
        body.line("y = x;");
    }

    static void lock(Body body) {
        body.notExhaustive();
        body.program.useObject(
                "java.util.concurrent.locks.ReentrantLock", "lock", "new java.util.concurrent.locks.ReentrantLock()");
        switch (body.dice.between(0, 4)) {
            case 0 -> {
                body.oneOf("if ($test) lock.lock();", "if (lock.tryLock()) t++;");
                body.oneOf("t = lock.getHoldCount();", "lock.unlock();", "t = lock.isHeldByCurrentThread() ? 1 : 0;");
                return;
            }
            case 1, 2 -> {
                body.program.hasInterrupts = true;
                String handler = body.dice.pick("t = 8;", "throw new IllegalStateException(\"explicit\");");
                body.line("try { lock.lockInterruptibly(); } catch (InterruptedException e#) { " + handler + " }");
            }
            default -> body.line("lock.lock();");
        }
        Control.guarded(body, "lock.unlock();");
    }
}
