package threadcheck.monitor;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Advice that runs after a join point has thrown. The exception then goes on its way. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface AfterThrowing {
    /** The pointcut. */
    String value();

    /** The parameter that takes the exception. Its type narrows the match. */
    String throwing() default "";
}
