import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** The parts of the language and of the JDK that methods are made of. */
enum Feature {
    INT_ARITHMETIC(2, Numbers::intArithmetic),
    DIVISION(2, Numbers::division),
    SHIFT(1, Numbers::shift),
    NARROW_TYPES(2, Numbers::narrowTypes),
    LONG_ARITHMETIC(2, Numbers::longArithmetic),
    FLOATING_POINT(2, Numbers::floatingPoint),
    BOXING(2, Numbers::boxing),

    MATH(2, Library::math),
    ARRAY(2, Library::array),
    ARRAY_PARAMETER(3, Library::arrayParameter),
    ARRAY_METHODS(3, Library::arrayMethods),
    STRING_IDENTITY(3, Library::stringIdentity),
    STRING_METHODS(2, Library::stringMethods),
    STRING_SWITCH(1, Library::stringSwitch),
    NULL_AND_CAST(2, Library::nullAndCast),
    COLLECTION(3, Library::collection),
    INTERRUPT(1, Library::interrupt),

    FINAL_FIELD(4, Classes::finalField),
    CONSTANT(2, Classes::constant),
    RECORD(3, Classes::record),
    ENUM(2, Classes::enumeration),
    CLASS_INITIALISER(4, Classes::initialiser),
    OVERRIDE(2, Classes::override),
    LAMBDA(2, Calls::lambda),
    INTERFACE_CONTRACT(2, Calls::interfaceContract),
    RUNNABLE(2, Calls::runnable),
    CALLBACK(1, Calls::callback),
    CONTRACT_CALL(3, Calls::contractCall),

    COUNTER(4, State::counter),
    SWITCH_FIELD(2, State::switchField),
    NODE(2, State::node),
    ARRAY_FIELD(1, State::arrayField),

    THROW(2, Control::explicitThrow),
    ASSERT(2, Control::assertion),
    INT_SWITCH(1, Control::intSwitch),

    // The features from here on have others inside them.
    BROKEN_INVARIANT(9, State::brokenInvariant),
    LOCK(3, State::lock),
    BRANCH(2, Control::branch),
    LOOP(3, Control::loop),
    HANDLER(6, Control::handler),
    FINALLY(3, Control::finallyBlock);

    /** These can leave a method early, or run other code in the middle of it. */
    static final List<Feature> HAZARDS = List.of(
            ARRAY_METHODS,
            ARRAY_METHODS,
            MATH,
            STRING_METHODS,
            NULL_AND_CAST,
            COLLECTION,
            CLASS_INITIALISER,
            RECORD,
            THROW);

    private static final List<Feature> ALL = Arrays.stream(values())
            .flatMap(feature -> Collections.nCopies(feature.weight, feature).stream())
            .toList();
    private static final List<Feature> SIMPLE = ALL.subList(0, ALL.indexOf(BROKEN_INVARIANT));

    private final int weight;
    final Consumer<Body> writer;

    Feature(int weight, Consumer<Body> writer) {
        this.weight = weight;
        this.writer = writer;
    }

    static Feature random(Dice dice, boolean mayNest) {
        return dice.pick(mayNest ? ALL : SIMPLE);
    }
}
