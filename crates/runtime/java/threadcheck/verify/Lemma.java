package threadcheck.verify;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A fact that follows from the module's invariants, and that its other proofs may use. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Repeatable(Lemma.List.class)
public @interface Lemma {
    /** A formula, which may use private state. */
    String value();

    /** Whether it is taken on trust, and listed as assumed. */
    boolean assumed() default false;

    /** Holds repeated uses. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE)
    @interface List {
        Lemma[] value();
    }
}
