import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.BooleanSupplier;

/**
 * The JDK's locks, changed so that they never wait. A run has one thread at a time, so a wait would be a deadlock, and
 * it ends the run. The run also decides when a lock is contended and when a thread is interrupted.
 */
public final class ProbedLocks {
    private ProbedLocks() {}

    public static ReentrantLock newReentrantLock() {
        return new Reentrant();
    }

    public static ReentrantReadWriteLock newReentrantReadWriteLock() {
        return new ReadWrite();
    }

    public static StampedLock newStampedLock() {
        return new Stamped();
    }

    /** Returns a monitor that the thread is about to enter. */
    public static Object enter(Object monitor) {
        Run run = Run.current;
        for (Object blocked : run.blockedMonitors) {
            if (blocked == monitor) {
                throw run.deadlock();
            }
        }
        if (monitor != null) {
            run.monitors.add(monitor);
        }
        return monitor;
    }

    /** Releases the locks that the program has left to this thread. A stamp belongs to no thread, so it stays. */
    static void releaseOwned() {
        for (Object lock : Run.current.locks) {
            if (lock instanceof Reentrant reentrant) {
                release(reentrant, reentrant.getHoldCount());
            } else if (lock instanceof ReadWrite readWrite) {
                release(readWrite.writeLock(), readWrite.getWriteHoldCount());
                release(readWrite.readLock(), readWrite.getReadHoldCount());
            }
        }
    }

    static void releaseStamps() {
        for (Object lock : Run.current.locks) {
            if (lock instanceof Stamped stamped) {
                release(stamped.asWriteLock(), stamped.isWriteLocked() ? 1 : 0);
                release(stamped.asReadLock(), stamped.getReadLockCount());
            }
        }
    }

    private static void release(Lock lock, int holds) {
        for (int left = holds; left > 0; left--) {
            lock.unlock();
        }
    }

    private static void acquired(Object lock, boolean succeeded) {
        if (!succeeded) {
            throw Run.current.deadlock();
        }
        Run.current.locks.add(lock);
    }

    /** Tries a lock, which another thread may have at this moment unless this one holds it. */
    private static boolean attempt(Object lock, boolean isHeld, BooleanSupplier tryLock) {
        Run.current.locks.add(lock);
        return !isContended(isHeld) && tryLock.getAsBoolean();
    }

    private static boolean isContended(boolean isHeld) {
        return !isHeld && Run.current.happens("another thread has the lock");
    }

    private static void checkInterrupt() throws InterruptedException {
        if (Thread.interrupted() || Run.current.happens("interrupted")) {
            throw new InterruptedException();
        }
    }

    private static void releasing(boolean isHeld) {
        Run.current.isObstructed |= !isHeld;
    }

    private static final class Reentrant extends ReentrantLock {
        private static final long serialVersionUID = 1;

        @Override
        public void lock() {
            acquired(this, super.tryLock());
        }

        @Override
        public void lockInterruptibly() throws InterruptedException {
            checkInterrupt();
            lock();
        }

        @Override
        public boolean tryLock() {
            return attempt(this, isHeldByCurrentThread(), super::tryLock);
        }

        @Override
        public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
            checkInterrupt();
            return tryLock();
        }

        @Override
        public void unlock() {
            releasing(isHeldByCurrentThread());
            super.unlock();
        }

        @Override
        public boolean isLocked() {
            return super.isLocked() || isContended(false);
        }
    }

    private static final class ReadWrite extends ReentrantReadWriteLock {
        private static final long serialVersionUID = 1;

        private final ReadSide readSide = new ReadSide();
        private final WriteSide writeSide = new WriteSide();

        @Override
        public ReadLock readLock() {
            return readSide;
        }

        @Override
        public WriteLock writeLock() {
            return writeSide;
        }

        @Override
        public boolean isWriteLocked() {
            return super.isWriteLocked() || isContended(getReadHoldCount() > 0);
        }

        private final class ReadSide extends ReadLock {
            private static final long serialVersionUID = 1;

            ReadSide() {
                super(ReadWrite.this);
            }

            @Override
            public void lock() {
                acquired(ReadWrite.this, super.tryLock());
            }

            @Override
            public void lockInterruptibly() throws InterruptedException {
                checkInterrupt();
                lock();
            }

            @Override
            public boolean tryLock() {
                boolean holdsEitherSide = isWriteLockedByCurrentThread() || getReadHoldCount() > 0;
                return attempt(ReadWrite.this, holdsEitherSide, super::tryLock);
            }

            @Override
            public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
                checkInterrupt();
                return tryLock();
            }

            @Override
            public void unlock() {
                releasing(getReadHoldCount() > 0);
                super.unlock();
            }
        }

        private final class WriteSide extends WriteLock {
            private static final long serialVersionUID = 1;

            WriteSide() {
                super(ReadWrite.this);
            }

            @Override
            public void lock() {
                acquired(ReadWrite.this, super.tryLock());
            }

            @Override
            public void lockInterruptibly() throws InterruptedException {
                checkInterrupt();
                lock();
            }

            @Override
            public boolean tryLock() {
                return attempt(ReadWrite.this, isHeldByCurrentThread(), super::tryLock);
            }

            @Override
            public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
                checkInterrupt();
                return tryLock();
            }

            @Override
            public void unlock() {
                releasing(isHeldByCurrentThread());
                super.unlock();
            }
        }
    }

    private static final class Stamped extends StampedLock {
        private static final long serialVersionUID = 1;

        @Override
        public long writeLock() {
            long stamp = super.tryWriteLock();
            acquired(this, stamp != 0);
            return stamp;
        }

        @Override
        public long readLock() {
            long stamp = super.tryReadLock();
            acquired(this, stamp != 0);
            return stamp;
        }

        @Override
        public long tryWriteLock() {
            Run.current.locks.add(this);
            return isContended(isWriteLocked() || isReadLocked()) ? 0 : super.tryWriteLock();
        }
    }
}
