package judge.warm;

/** Says why a program must run cold, as in "it uses java.lang.ProcessBuilder". */
final class Unservable extends Exception {
    private static final long serialVersionUID = 1;

    Unservable(String reason) {
        super(reason);
    }
}
