package threadcheck.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Has {@code threadcheck explore} run a JUnit 5 test under other schedules before it runs as usual. A finding fails the
 * test. The binary is {@code threadcheck} on the PATH, or what the system property {@code threadcheck.binary} names.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@ExtendWith(ExploreExtension.class)
public @interface Explore {
    /** The time limit of the search. */
    int seconds() default 60;

    /** Whether the test passes if the search found nothing but was not complete. Otherwise it is then aborted. */
    boolean allowUnknown() default false;

    /** Further options of the command, such as {@code --jvm-arg=-Dname=value}. */
    String[] options() default {};
}
