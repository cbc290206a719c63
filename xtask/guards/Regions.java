import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;

/** Finds the regions of one source file in which a lock is held. */
final class Regions extends TreePathScanner<Void, Void> {
    private static final Pattern ACQUIRE = Pattern.compile(
            "lock|lockInterruptibly|tryLock|(enter|tryEnter)(If|When)?(Interruptibly|Uninterruptibly)?");
    private static final Pattern RELEASE = Pattern.compile("unlock|leave");

    /** Comments and strings are matched too, so that the word is not looked for within them. */
    private static final Pattern MODIFIER =
            Pattern.compile("//[^\\n]*|/\\*.*?\\*/|\"(?:\\\\.|[^\"\\\\])*\"|\\b(synchronized)\\b", Pattern.DOTALL);

    private record Call(Tree tree, String method, LockName lock) {}

    private final Trees trees;
    private final Names names;
    private final CompilationUnitTree unit;
    private final String text;
    private final List<Region> regions = new ArrayList<>();

    private Regions(Trees trees, Names names, CompilationUnitTree unit, String text) {
        this.trees = trees;
        this.names = names;
        this.unit = unit;
        this.text = text;
    }

    static List<Region> find(Trees trees, Names names, CompilationUnitTree unit, String text) {
        Regions scanner = new Regions(trees, names, unit, text);
        scanner.scan(unit, null);
        return scanner.regions;
    }

    @Override
    public Void visitMethod(MethodTree tree, Void unused) {
        Element method = trees.getElement(getCurrentPath());
        if (tree.getBody() != null && method.getModifiers().contains(Modifier.SYNCHRONIZED)) {
            TypeElement owner = Names.owner(method);
            boolean isStatic = method.getModifiers().contains(Modifier.STATIC);
            LockName lock = LockName.of(isStatic ? new LockName.ClassObject(owner) : new LockName.This(owner));
            addSynchronized(Region.Kind.METHOD, lock, tree.getBody(), removeModifier(tree));
        }
        return super.visitMethod(tree, unused);
    }

    @Override
    public Void visitSynchronized(SynchronizedTree tree, Void unused) {
        LockName lock = names.expression(new TreePath(getCurrentPath(), tree.getExpression()));
        addSynchronized(Region.Kind.BLOCK, lock, tree.getBlock(), new Edit(start(tree), start(tree.getBlock()), ""));
        return super.visitSynchronized(tree, unused);
    }

    @Override
    public Void visitBlock(BlockTree tree, Void unused) {
        for (StatementTree statement : tree.getStatements()) {
            call(new TreePath(getCurrentPath(), statement), ACQUIRE)
                    .ifPresent(acquire -> addPair(acquire, "", getCurrentPath()));
        }
        return super.visitBlock(tree, unused);
    }

    /** An attempt such as {@code if (lock.tryLock())} is removed by letting it succeed without locking. */
    @Override
    public Void visitIf(IfTree tree, Void unused) {
        if (tree.getThenStatement() instanceof BlockTree block) {
            call(lastConjunct(new TreePath(getCurrentPath(), tree.getCondition())), ACQUIRE)
                    .ifPresent(acquire -> addPair(acquire, "true", new TreePath(getCurrentPath(), block)));
        }
        return super.visitIf(tree, unused);
    }

    private void addSynchronized(Region.Kind kind, LockName lock, BlockTree body, Edit edit) {
        regions.add(new Region(kind, lock, new TreePath(getCurrentPath(), body), start(body), end(body), List.of(edit)));
    }

    private void addPair(Call acquire, String replacement, TreePath block) {
        Call release = release(block, acquire);
        if (release != null) {
            Region.Kind kind = release.method().equals("leave") ? Region.Kind.MONITOR : Region.Kind.LOCK;
            List<Edit> edits = List.of(
                    new Edit(start(acquire.tree()), end(acquire.tree()), replacement),
                    new Edit(start(release.tree()), end(release.tree()), ""));
            regions.add(new Region(kind, acquire.lock(), block, end(acquire.tree()), start(release.tree()), edits));
        }
    }

    /** Returns the first matching release among the block's later statements and their finally blocks, or null. */
    private Call release(TreePath block, Call acquire) {
        for (StatementTree statement : ((BlockTree) block.getLeaf()).getStatements()) {
            if (start(statement) < end(acquire.tree())) {
                continue;
            }
            TreePath path = new TreePath(block, statement);
            Call release = statement instanceof TryTree attempt && attempt.getFinallyBlock() != null
                    ? release(new TreePath(path, attempt.getFinallyBlock()), acquire)
                    : call(path, RELEASE).orElse(null);
            if (release != null && release.lock().equals(acquire.lock())) {
                return release;
            }
        }
        return null;
    }

    /** Returns the call that the statement or expression is, if its method has one of these names. */
    private Optional<Call> call(TreePath path, Pattern methods) {
        if (path.getLeaf() instanceof ExpressionStatementTree statement) {
            return call(new TreePath(path, statement.getExpression()), methods);
        }
        if (path.getLeaf() instanceof MethodInvocationTree call) {
            TreePath select = new TreePath(path, call.getMethodSelect());
            String method = trees.getElement(select).getSimpleName().toString();
            if (methods.matcher(method).matches()) {
                return Optional.of(new Call(call, method, names.receiver(select)));
            }
        }
        return Optional.empty();
    }

    private static TreePath lastConjunct(TreePath condition) {
        if (condition.getLeaf() instanceof ParenthesizedTree parenthesized) {
            return lastConjunct(new TreePath(condition, parenthesized.getExpression()));
        }
        if (condition.getLeaf() instanceof BinaryTree binary && binary.getKind() == Tree.Kind.CONDITIONAL_AND) {
            return lastConjunct(new TreePath(condition, binary.getRightOperand()));
        }
        return condition;
    }

    private Edit removeModifier(MethodTree method) {
        Matcher word = MODIFIER.matcher(text).region(start(method.getModifiers()), end(method.getModifiers()));
        while (word.find()) {
            if (word.group(1) != null) {
                return new Edit(word.start(), word.end(), "");
            }
        }
        throw new IllegalStateException("cannot find the modifier of " + method.getName());
    }

    private int start(Tree tree) {
        return Math.toIntExact(trees.getSourcePositions().getStartPosition(unit, tree));
    }

    private int end(Tree tree) {
        return Math.toIntExact(trees.getSourcePositions().getEndPosition(unit, tree));
    }
}
