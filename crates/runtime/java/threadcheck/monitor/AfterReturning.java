package threadcheck.monitor;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Advice that runs after a join point has returned. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface AfterReturning {
    /** The pointcut. */
    String value();

    /** The parameter that takes the result, or the new object. Its type narrows the match. */
    String returning() default "";
}
