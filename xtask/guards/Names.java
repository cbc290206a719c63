import com.sun.source.tree.ClassTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.util.Optional;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Resolves expressions and the texts of {@code @GuardedBy} to names that can be compared. */
final class Names {
    private final Trees trees;
    private final Elements elements;
    private final Types types;

    Names(JavacTask task) {
        trees = Trees.instance(task);
        elements = task.getElements();
        types = task.getTypes();
    }

    LockName expression(TreePath path) {
        Tree tree = path.getLeaf();
        if (tree instanceof ParenthesizedTree parenthesized) {
            return expression(new TreePath(path, parenthesized.getExpression()));
        }
        if (tree instanceof TypeCastTree cast) {
            return expression(new TreePath(path, cast.getExpression()));
        }
        if (tree instanceof MethodInvocationTree call && call.getArguments().isEmpty()) {
            return expression(new TreePath(path, call.getMethodSelect()));
        }
        if (!(tree instanceof IdentifierTree || tree instanceof MemberSelectTree)) {
            return LockName.unnamed();
        }
        Element element = trees.getElement(path);
        if (element == null || element instanceof TypeElement) {
            return LockName.unnamed();
        }
        if (!(element.getEnclosingElement() instanceof TypeElement owner)) {
            return local(element);
        }
        return switch (element.getSimpleName().toString()) {
            case "this", "super" -> LockName.of(new LockName.This(owner));
            case "class" -> LockName.of(new LockName.ClassObject(owner));
            default -> select(receiver(path), element);
        };
    }

    /** Returns the object whose member the identifier, selection or method reference uses. */
    LockName receiver(TreePath use) {
        if (use.getLeaf() instanceof MemberSelectTree select) {
            return expression(new TreePath(use, select.getExpression()));
        }
        if (use.getLeaf() instanceof MemberReferenceTree reference) {
            return expression(new TreePath(use, reference.getQualifierExpression()));
        }
        return enclosingInstance(use, owner(trees.getElement(use)));
    }

    /** Returns the lock that guards the receiver's member, if it has a {@code @GuardedBy}. */
    Optional<LockName> guard(Element member, LockName receiver, TreePath use) {
        return guardText(member).map(text -> resolve(text, member, receiver, use));
    }

    String qualified(Element member) {
        return elements.getBinaryName(owner(member)) + "." + member.getSimpleName();
    }

    static Optional<String> guardText(Element member) {
        for (AnnotationMirror annotation : member.getAnnotationMirrors()) {
            if (annotation.getAnnotationType().asElement().getSimpleName().contentEquals("GuardedBy")) {
                for (AnnotationValue value : annotation.getElementValues().values()) {
                    return Optional.of(value.getValue().toString());
                }
            }
        }
        return Optional.empty();
    }

    /** Returns the innermost class around the element, or null for a top-level class. */
    static TypeElement owner(Element element) {
        Element outer = element.getEnclosingElement();
        while (outer != null && !(outer instanceof TypeElement)) {
            outer = outer.getEnclosingElement();
        }
        return (TypeElement) outer;
    }

    /** A final local variable, as in {@code final Lock lock = this.lock}, stands for its value. */
    private LockName local(Element variable) {
        TreePath declaration = variable.getModifiers().contains(Modifier.FINAL) ? trees.getPath(variable) : null;
        if (declaration != null && declaration.getLeaf() instanceof VariableTree tree && tree.getInitializer() != null) {
            LockName value = expression(new TreePath(declaration, tree.getInitializer()));
            if (!(value.root() instanceof LockName.Unnamed)) {
                return value;
            }
        }
        return LockName.of(new LockName.Variable(variable));
    }

    private LockName resolve(String text, Element member, LockName receiver, TreePath use) {
        if (text.equals("itself")) {
            return select(receiver, member);
        }
        String[] parts = text.split("\\.");
        TypeElement type = owner(member);
        LockName name = receiver;
        if (!parts[0].equals("this")) {
            // The first part is a member of the class or of a class around it, or the name of such a class.
            while (type != null && find(type, parts[0]) == null && !type.getSimpleName().contentEquals(parts[0])) {
                type = owner(type);
                name = type == null ? name : enclosingInstance(use, type);
            }
        }
        for (int index = 0; index < parts.length; index++) {
            if (type == null) {
                throw new IllegalStateException("cannot resolve the guard `" + text + "` of " + qualified(member));
            }
            String part = parts[index];
            if (part.equals("class")) {
                return LockName.of(new LockName.ClassObject(type));
            }
            if (part.equals("this") || index == 0 && type.getSimpleName().contentEquals(part)) {
                continue;
            }
            Element step = find(type, part);
            if (step == null) {
                throw new IllegalStateException("cannot resolve the guard `" + text + "` of " + qualified(member));
            }
            name = select(name, step);
            type = (TypeElement) types.asElement(
                    types.erasure(step instanceof ExecutableElement method ? method.getReturnType() : step.asType()));
        }
        return name;
    }

    /** Returns the field {@code f} or the method {@code m()} that the class declares or inherits, or null. */
    private Element find(TypeElement type, String part) {
        for (TypeElement at = type; at != null; at = (TypeElement) types.asElement(at.getSuperclass())) {
            for (Element member : at.getEnclosedElements()) {
                boolean isMember = member.getKind().isField() || member.getKind() == ElementKind.METHOD;
                if (isMember && member.toString().equals(part)) {
                    return member;
                }
            }
        }
        return null;
    }

    /** Returns the innermost instance around the use that has the given type. */
    private LockName enclosingInstance(TreePath use, TypeElement type) {
        for (TreePath at = use; at != null; at = at.getParentPath()) {
            if (at.getLeaf() instanceof ClassTree
                    && trees.getElement(at) instanceof TypeElement candidate
                    && types.isSubtype(types.erasure(candidate.asType()), types.erasure(type.asType()))) {
                return LockName.of(new LockName.This(candidate));
            }
        }
        return LockName.unnamed();
    }

    private static LockName select(LockName receiver, Element member) {
        boolean isStatic = member.getModifiers().contains(Modifier.STATIC);
        return isStatic ? LockName.of(new LockName.Variable(member)) : receiver.then(member);
    }
}
