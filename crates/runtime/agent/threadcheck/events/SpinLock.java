package threadcheck.events;

import threadcheck.vm.Memory;

/**
 * A lock for a few instructions. A monitor could unmount a virtual thread in the middle of a hook.
 * It is released by setting {@link #state} to 0, which unlike a call cannot overflow the stack.
 */
class SpinLock {
    private static final int STATE = Memory.offset(SpinLock.class, "state");
    private static final int SPINS = 200;

    volatile int state;

    final void lock() {
        for (int spins = 0; state != 0 || !Memory.swapInt(this, STATE, 0, 1); spins++) {
            if (spins > SPINS && !Threads.isVirtual(Thread.currentThread())) {
                Thread.yield();
            }
        }
    }
}
