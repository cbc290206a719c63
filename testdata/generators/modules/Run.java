import java.util.List;

/**
 * One call from outside the module, from a state in which the invariants hold.
 *
 * @param history the steps that lead to the call, and then the call
 * @param uncaught what the call throws, or null
 */
record Run(Method method, List<String> history, List<Event> events, Throwable uncaught) {}
