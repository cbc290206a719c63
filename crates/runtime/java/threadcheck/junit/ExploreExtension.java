package threadcheck.junit;

import java.lang.reflect.Method;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Carries out {@link Explore}, which registers it. */
public final class ExploreExtension implements InvocationInterceptor {
    private static final int FINDING = 1;
    private static final int UNKNOWN = 3;

    /** JUnit calls this. */
    public ExploreExtension() {}

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        Explore explore = context.getRequiredTestMethod().getAnnotation(Explore.class);
        // The JVM of the search runs the test with this extension too.
        if (explore == null || Boolean.getBoolean("threadcheck.exploring")) {
            invocation.proceed();
            return;
        }
        ExploreCommand command = new ExploreCommand(context, explore);
        int status = command.run();
        if (status == FINDING) {
            throw new AssertionError(command.output() + command.howToDebug());
        } else if (status != 0 && status != UNKNOWN) {
            throw new IllegalStateException("threadcheck could not explore this test: " + command.output());
        }
        invocation.proceed();
        Assumptions.assumeTrue(status == 0 || explore.allowUnknown(), command.output());
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        interceptTestMethod(invocation, call, context);
    }
}
