import java.util.List;

/** Generates the statements that take and release locks. */
final class Locking {
    private static final List<Template> MONITORS = List.of(
        new Template("synchronized", "synchronized ($lock) {\nBLOCK\n}"),
        new Template("synchronized", "synchronized ($lock) {\nBLOCK\n}"),
        new Template("in or after synchronized", "synchronized ($lock) {\nBLOCK\n}\nSITE"),
        new Template("synchronized twice", "synchronized ($lock) {\nsynchronized ($lock) {\nsink++;\n}\nBLOCK\n}"),
        new Template("synchronized on a local", "Object $v = $lock;\nsynchronized ($v) {\nBLOCK\n}"),
        new Template("chosen monitor", "synchronized (($cond) ? $lock : new Object()) {\nBLOCK\n}"),
        new Template("handler outside synchronized", """
            try {
            synchronized ($lock) {
            sink = 10 / n;
            BLOCK
            }
            } catch (ArithmeticException $v) {
            SITE
            }"""));

    private static final List<Template> LOCKS = List.of(
        new Template("lock", "$lock.lock();\ntry {\nBLOCK\n} finally {\n$lock.unlock();\n}"),
        new Template("lock", "$lock.lock();\ntry {\nBLOCK\n} finally {\n$lock.unlock();\n}"),
        new Template("lock in a local", "Lock $v = $lock;\n$v.lock();\ntry {\nBLOCK\n} finally {\n$v.unlock();\n}"),
        new Template("around unlock", "$lock.lock();\nBLOCK\n$lock.unlock();\nSITE"),
        new Template("monitor of a Lock", "synchronized ($lock) {\nBLOCK\n}"),
        new Template("tryLock", """
            if ($lock.tryLock()) {
            try {
            BLOCK
            } finally {
            $lock.unlock();
            }
            } else {
            SITE
            }"""),
        new Template("ignored tryLock", "boolean $v = $lock.tryLock();\nBLOCK\nif ($v) $lock.unlock();"),
        new Template("tryLock or lock", "if (!$lock.tryLock()) $lock.lock();\nBLOCK\n$lock.unlock();"),
        new Template("timed tryLock", """
            try {
            if ($lock.tryLock(1, TimeUnit.MILLISECONDS)) {
            BLOCK
            $lock.unlock();
            }
            } catch (InterruptedException $v) {
            SITE
            }"""),
        new Template("lockInterruptibly", """
            try {
            $lock.lockInterruptibly();
            try {
            BLOCK
            } finally {
            $lock.unlock();
            }
            } catch (InterruptedException $v) {
            Thread.currentThread().interrupt();
            }"""),
        new Template("ignored interrupt", """
            try {
            $lock.lockInterruptibly();
            } catch (InterruptedException $v) {
            sink++;
            }
            BLOCK
            $lock.unlock();"""),
        new Template("reentrant", "$lock.lock();\n$lock.lock();\n$lock.unlock();\nBLOCK\n$lock.unlock();"),
        new Template("early unlock", "$lock.lock();\nif ($cond) $lock.unlock();\nBLOCK\nif (!($cond)) $lock.unlock();"),
        new Template("correlated", "if ($cond) $lock.lock();\nif ($cond) {\nBLOCK\n}\nif ($cond) $lock.unlock();"),
        new Template("uncorrelated", "if (a) $lock.lock();\nif ($cond) {\nBLOCK\n}\nif (a) $lock.unlock();"),
        new Template("changed flag", """
            boolean $v = a;
            if ($v) $lock.lock();
            $v |= $cond;
            if ($v) {
            BLOCK
            }
            if (a) $lock.unlock();"""),
        new Template("stale test", "$lock.lock();\nboolean $v = $held;\n$lock.unlock();\nif ($v) {\nBLOCK\n}"),
        new Template("unlock in a loop", """
            $lock.lock();
            for (int $v = 0; $v < n; $v++) {
            SITE
            if ($v == 0) $lock.unlock();
            }
            if (n <= 0) $lock.unlock();"""),
        new Template("lock in a loop", """
            for (int $v = 0; $v < n; $v++) $lock.lock();
            if ($cond) {
            BLOCK
            }
            for (int $v = 0; $v < n; $v++) $lock.unlock();"""),
        new Template("exception while unlocked", """
            $lock.lock();
            try {
            $lock.unlock();
            sink = 10 / n;
            $lock.lock();
            SITE
            $lock.unlock();
            } catch (ArithmeticException $v) {
            SITE
            }"""),
        new Template("locking helper", "$on.acquire$name();\nBLOCK\n$on.release$name();"),
        new Template("releasing helper", "$lock.lock();\nBLOCK\n$on.release$name();\nSITE"),
        new Template("overridable helper", "$on.open$name();\nBLOCK\n$lock.unlock();"),
        new Template("close by reference", "$lock.lock();\ntry (Release $v = $lock::unlock) {\nBLOCK\n}\nSITE"),
        new Template("close of a holder", "try (Holder $v = new Holder($lock)) {\nBLOCK\n}\nSITE"));

    private static final Template CALLERS_LOCK =
        new Template("caller's lock released", "$lock.unlock();\nBLOCK\n$lock.lock();");

    private static final Template DOWNGRADE = new Template("downgrade", """
        $lock.writeLock().lock();
        SITE
        $lock.readLock().lock();
        $lock.writeLock().unlock();
        BLOCK
        $lock.readLock().unlock();""");

    private static final List<Template> STAMPS = List.of(
        new Template("writeLock",
            "long $v = $lock.writeLock();\ntry {\nBLOCK\n} finally {\n$lock.unlockWrite($v);\n}"),
        new Template("readLock",
            "long $v = $lock.readLock();\ntry {\nBLOCK\n} finally {\n$lock.unlockRead($v);\n}"),
        new Template("around unlock", "long $v = $lock.writeLock();\nBLOCK\n$lock.unlock($v);\nSITE"),
        new Template("tried stamp",
            "long $v = $lock.tryWriteLock();\nif ($v != 0) {\nBLOCK\n$lock.unlockWrite($v);\n}"),
        new Template("ignored stamp", "long $v = $lock.tryWriteLock();\nBLOCK\nif ($v != 0) $lock.unlockWrite($v);"),
        new Template("converted stamp", """
            long $v = $lock.tryConvertToReadLock($lock.writeLock());
            BLOCK
            $lock.unlockRead($v);"""),
        new Template("view of a stamp", "$lock.asWriteLock().lock();\nBLOCK\n$lock.asWriteLock().unlock();"));

    private final Generator generator;

    Locking(Generator generator) {
        this.generator = generator;
    }

    void emit(Scope scope) {
        Dice dice = generator.dice;
        Guard guard = dice.pick(generator.program.guards);
        String receiver = generator.sites.anyReceiver(scope);
        if (scope.blocked.contains(guard)) {
            generator.sites.emit(scope);
        } else if (guard.kind == Guard.Kind.STAMPED) {
            expand(dice.pick(STAMPS).with("$lock", guard.of(receiver)), scope, guard, receiver, false);
        } else if (guard.kind == Guard.Kind.READ_WRITE && dice.percent(10)) {
            expand(DOWNGRADE.with("$lock", guard.of(receiver)), scope, guard, receiver, false);
        } else if (guard.kind != Guard.Kind.MONITOR) {
            explicitLock(scope, guard, receiver);
        } else if (!guard.isStatic() && dice.percent(10)) {
            movedLocal(scope, guard);
        } else if (dice.percent(15)) {
            String body = "synchronized (" + guard.of("this") + ") {\ntask.run();\n}";
            lockingRunner(scope, guard, receiver, "with" + guard.suffix, body, true);
        } else {
            expand(dice.pick(MONITORS).with("$lock", guard.of(receiver)), scope, guard, receiver, true);
        }
    }

    private void explicitLock(Scope scope, Guard guard, String receiver) {
        Dice dice = generator.dice;
        String side = guard.kind == Guard.Kind.READ_WRITE ? dice.oneOf("read", "write") : "";
        String selector = side.isEmpty() ? "" : "." + side + "Lock()";
        String name = guard.suffix + (side.isEmpty() ? "" : "_" + side);
        String ownLock = guard.of("this") + selector;
        boolean isReentrant = !side.equals("read");
        if (dice.percent(7)) {
            String body = ownLock + ".lock();\ntry { task.run(); } finally { " + ownLock + ".unlock(); }";
            lockingRunner(scope, guard, receiver, "with" + name, body, isReentrant);
            return;
        }
        offerHelpers(name, ownLock);
        boolean seemsHeld = scope.hints.stream().anyMatch(hint -> hint.rule().guard() == guard);
        Template template = seemsHeld && dice.percent(25) ? CALLERS_LOCK : dice.pick(LOCKS);
        template = template.with("$lock", guard.of(receiver) + selector).with("$held", guard.isHeld(receiver, false));
        expand(template.with("$on", receiver).with("$name", name), scope, guard, receiver, isReentrant);
    }

    private void offerHelpers(String name, String lock) {
        Members members = generator.program.members;
        members.offer("acquire" + name, "private void acquire" + name + "() { " + lock + ".lock(); }");
        members.offer("release" + name, "private void release" + name + "() { " + lock + ".unlock(); }");
        members.offer("open" + name, "void open" + name + "() { " + lock + ".lock(); }");
        String body = generator.dice.oneOf("super.open" + name + "();", "");
        members.offerOverride("open" + name, "@Override void open" + name + "() { " + body + " }");
    }

    /** Hands a task to a private helper that runs it under the lock. */
    private void lockingRunner(
            Scope scope, Guard guard, String receiver, String name, String body, boolean isReentrant) {
        generator.program.members.offer(name, "private void " + name + "(Runnable task) {\n" + body + "\n}");
        Scope inner = scope.inside("helper that locks and runs").take(guard, receiver, isReentrant);
        generator.handOffs.task(inner, receiver + "." + name + "(", ");");
    }

    /** Locks the object in a local variable, and then may move the variable on. */
    private void movedLocal(Scope scope, Guard guard) {
        String node = generator.newName("node");
        scope.emit("Box " + node + " = " + scope.self + ";");
        scope.emit("synchronized (" + guard.of(node) + ") {");
        String next = generator.dice.oneOf("other", node + ".cursor", scope.self);
        scope.emit(generator.dice.oneOf("", "if (a) ") + node + " = " + next + ";");
        generator.sites.emit(scope.inside("moved local"), new Scope.Hint(Rule.guardedBy(guard), node));
        scope.emit("}");
    }

    private void expand(Template template, Scope scope, Guard guard, String receiver, boolean isReentrant) {
        generator.statements.expand(template, scope.inside(template.name()).take(guard, receiver, isReentrant));
    }
}
