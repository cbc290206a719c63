import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;

/** Decides, from one source file alone, which accesses would lose their guard if a region lost its lock. */
final class Protection {
    /** These methods of the JDK's collections and of Optional run a function before they return. */
    private static final Set<String> RUN_AT_ONCE = Set.of(
            "compute", "computeIfAbsent", "computeIfPresent", "forEach", "forEachRemaining", "ifPresent",
            "ifPresentOrElse", "merge", "orElseGet", "removeIf", "replaceAll", "sort");

    private final Trees trees;
    private final Names names;
    private final CompilationUnitTree unit;
    private final List<Region> regions;

    Protection(Trees trees, Names names, CompilationUnitTree unit, List<Region> regions) {
        this.trees = trees;
        this.names = names;
        this.unit = unit;
        this.regions = regions;
    }

    /** Returns the accesses that need the region's lock, and that have it from this region alone. */
    List<Access> accesses(Region region) {
        Search search = new Search(region, Map.of(), new HashSet<>(), new LinkedHashSet<>());
        search.scan(region.path(), null);
        return List.copyOf(search.found);
    }

    private boolean runsAtOnce(TreePath function) {
        TreePath parent = function.getParentPath();
        return parent.getLeaf() instanceof MethodInvocationTree
                && RUN_AT_ONCE.contains(trees.getElement(parent).getSimpleName().toString());
    }

    private int position(Tree tree) {
        return Math.toIntExact(trees.getSourcePositions().getStartPosition(unit, tree));
    }

    /** Scans the region itself, or a private method that it calls. */
    private final class Search extends TreePathScanner<Void, Void> {
        private final Region removed;

        /** The bindings give the region's names for the receiver and the parameters of the scanned method. */
        private final Map<LockName.Root, LockName> bindings;

        /** These are the private methods on the way from the region to the scanned code. */
        private final Set<Element> callees;

        private final Set<Access> found;

        Search(Region removed, Map<LockName.Root, LockName> bindings, Set<Element> callees, Set<Access> found) {
            this.removed = removed;
            this.bindings = bindings;
            this.callees = callees;
            this.found = found;
        }

        @Override
        public Void visitClass(ClassTree tree, Void unused) {
            return null;
        }

        @Override
        public Void visitLambdaExpression(LambdaExpressionTree tree, Void unused) {
            return runsAtOnce(getCurrentPath()) ? super.visitLambdaExpression(tree, unused) : null;
        }

        @Override
        public Void visitMemberReference(MemberReferenceTree tree, Void unused) {
            if (runsAtOnce(getCurrentPath())) {
                use(getCurrentPath());
            }
            return super.visitMemberReference(tree, unused);
        }

        @Override
        public Void visitIdentifier(IdentifierTree tree, Void unused) {
            use(getCurrentPath());
            return null;
        }

        @Override
        public Void visitMemberSelect(MemberSelectTree tree, Void unused) {
            use(getCurrentPath());
            return super.visitMemberSelect(tree, unused);
        }

        private void use(TreePath use) {
            Element member = trees.getElement(use);
            int position = position(use.getLeaf());
            boolean isInRegion = !callees.isEmpty() || removed.contains(position);
            if (member == null || !isInRegion || isHeldOtherwise(use)) {
                return;
            }
            if (Names.guardText(member).isPresent() && isGuardedByRemoved(member, names.receiver(use), use)) {
                long line = unit.getLineMap().getLineNumber(position);
                found.add(new Access(unit.getSourceFile().getName(), line, names.qualified(member)));
            } else if (member instanceof ExecutableElement method && method.getModifiers().contains(Modifier.PRIVATE)) {
                follow(method, use);
            }
        }

        private void follow(ExecutableElement method, TreePath use) {
            TreePath declaration = trees.getPath(method);
            if (declaration == null || !callees.add(method)) {
                return;
            }
            Map<LockName.Root, LockName> inner = new HashMap<>(bindings);
            boolean isConstructor = method.getSimpleName().contentEquals("<init>");
            LockName receiver = isConstructor ? LockName.unnamed() : names.receiver(use).substitute(bindings);
            inner.put(new LockName.This(Names.owner(method)), receiver);
            if (use.getParentPath().getLeaf() instanceof MethodInvocationTree call
                    && call.getMethodSelect() == use.getLeaf()
                    && !method.isVarArgs()) {
                for (int index = 0; index < call.getArguments().size(); index++) {
                    LockName argument = names.expression(new TreePath(use.getParentPath(), call.getArguments().get(index)));
                    inner.put(new LockName.Variable(method.getParameters().get(index)), argument.substitute(bindings));
                }
            }
            new Search(removed, inner, callees, found).scan(declaration, null);
            callees.remove(method);
        }

        /** Tells whether another region, or the method's own guard, holds the removed lock at the use. */
        private boolean isHeldOtherwise(TreePath use) {
            List<Tree> enclosing = new ArrayList<>();
            for (TreePath at = use; !(at.getLeaf() instanceof ClassTree); at = at.getParentPath()) {
                if (at.getLeaf() instanceof LambdaExpressionTree && !runsAtOnce(at)) {
                    break;
                }
                if (at.getLeaf() instanceof MethodTree) {
                    Element method = trees.getElement(at);
                    if (isGuardedByRemoved(method, LockName.of(new LockName.This(Names.owner(method))), use)) {
                        return true;
                    }
                }
                enclosing.add(at.getLeaf());
            }
            return regions.stream().anyMatch(region -> region != removed
                    && region.contains(position(use.getLeaf()))
                    && enclosing.contains(region.path().getLeaf())
                    && isRemoved(region.lock()));
        }

        private boolean isGuardedByRemoved(Element member, LockName receiver, TreePath use) {
            return names.guard(member, receiver, use).filter(this::isRemoved).isPresent();
        }

        private boolean isRemoved(LockName lock) {
            return lock.substitute(bindings).equals(removed.lock());
        }
    }
}
