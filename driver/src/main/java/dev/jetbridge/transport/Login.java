package dev.jetbridge.transport;

import dev.jetbridge.auth.CookieJar;
import dev.jetbridge.auth.Credentials;
import dev.jetbridge.auth.LoginKind;
import dev.jetbridge.auth.Secrets;
import dev.jetbridge.config.Headers;
import dev.jetbridge.config.Options;
import dev.jetbridge.config.Settings;
import dev.jetbridge.error.SqlErrors;
import dev.jetbridge.transport.CallFailure.Code;
import dev.jetbridge.transport.CallFailure.Reach;
import dev.jetbridge.transport.connect.Route;
import io.grpc.Attributes;
import io.grpc.Metadata;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What each call of one session says about who is calling: the user's headers, the newest token, and cookies. */
final class Login {
    private static final Metadata.Key<String> AUTHORIZATION = HeaderKeys.ascii("authorization");

    private static final Metadata.Key<String> COOKIE = HeaderKeys.ascii("cookie");
    private static final Metadata.Key<String> SET_COOKIE = HeaderKeys.ascii("set-cookie");

    private final Settings settings;
    private final Credentials credentials;
    private final Secrets secrets;
    private final Bearer bearer;
    private final CookieJar cookies;
    private final HeaderHook hook;

    /** Never changed, only replaced, so that any thread may read it. */
    private final AtomicReference<Metadata> userHeaders;

    private final Map<Route, Login> atOtherHosts = new ConcurrentHashMap<>();
    private volatile Map<String, String> sessionHeaders = Map.of();
    private volatile @Nullable Attributes lastSocket;
    private volatile String lastAuthorization = "";
    private volatile boolean pinned;

    private enum Role {
        IN_SESSION,
        ON_ANY_SOCKET,
        /** On any socket too. Its reply may come after that of a later call, so its token and cookies are not taken. */
        IN_BACKGROUND
    }

    /** The token that the server issued in return for the client's own credentials. Guarded by itself. */
    private static final class Bearer {
        private String own = "";
        private @Nullable String issued;
    }

    Login(Settings settings, Credentials credentials) {
        this.settings = settings;
        this.credentials = credentials;
        this.secrets = new Secrets(settings.secrets());
        this.bearer = new Bearer();
        this.hook = new HeaderHook();
        this.cookies = new CookieJar(secrets);
        Metadata headers = new Metadata();
        settings.headers().forEach((name, value) -> {
            if (!name.equals(AUTHORIZATION.name())) {
                HeaderKeys.put(headers, name, value);
            }
        });
        this.userHeaders = new AtomicReference<>(headers);
    }

    private Login(Login origin, Bearer bearer, CookieJar cookies) {
        this.settings = origin.settings;
        this.credentials = origin.credentials;
        this.secrets = origin.secrets;
        this.hook = origin.hook;
        this.userHeaders = origin.userHeaders;
        this.bearer = bearer;
        this.cookies = cookies;
    }

    HeaderHook hook() {
        return hook;
    }

    Secrets secrets() {
        return secrets;
    }

    CookieJar cookies() {
        return cookies;
    }

    /** For the next session: the same credentials and headers, without what the server handed out. */
    Login successor() {
        Login next = new Login(this, new Bearer(), new CookieJar(secrets));
        next.sessionHeaders = sessionHeaders;
        return next;
    }

    /** For an endpoint's location. */
    Login at(Route otherHost) {
        return atOtherHosts.computeIfAbsent(
                otherHost,
                first -> new Login(
                        this,
                        settings.get(Options.RETAIN_AUTH) ? bearer : new Bearer(),
                        settings.get(Options.RETAIN_COOKIES) ? cookies : new CookieJar(secrets)));
    }

    /** See {@link FlightClient#pinLink}. */
    void pin(boolean on) {
        pinned = on;
    }

    void setHeader(String name, @Nullable String value) {
        Metadata headers = copyOfUserHeaders();
        headers.discardAll(HeaderKeys.ascii(name));
        if (value != null && Headers.isValue(value)) {
            headers.put(HeaderKeys.ascii(name), value.strip());
        }
        userHeaders.set(headers);
    }

    void setSessionHeaders(Map<String, String> values) {
        Metadata headers = copyOfUserHeaders();
        values.keySet().forEach(name -> headers.discardAll(HeaderKeys.ascii(name)));
        userHeaders.set(headers);
        sessionHeaders = Map.copyOf(values);
    }

    Map<String, String> sessionHeaders() {
        return sessionHeaders;
    }

    private Metadata copyOfUserHeaders() {
        Metadata headers = new Metadata();
        headers.merge(Objects.requireNonNull(userHeaders.get()));
        return headers;
    }

    LoginKind kind() {
        return credentials.kind();
    }

    /** Waits only if a token has to be fetched. */
    Stamp stamp(CallScope scope) throws SQLException {
        scope.check();
        Stamp inSession = sessionStamp();
        if (inSession != null) {
            return inSession;
        }
        CompletableFuture<String> own = credentials.authorization();
        try {
            if (!own.isDone()) {
                var unused = own.whenComplete((value, failure) -> scope.signal());
                scope.await(own::isDone);
            }
            return stamp(own.join());
        } catch (CompletionException e) {
            SQLException failure = (SQLException) Objects.requireNonNull(e.getCause());
            CallFailure unsent = new CallFailure(Code.UNAUTHENTICATED, Reach.NOT_SENT, "no token", failure.getCause());
            throw SqlErrors.create(failure.getSQLState(), String.valueOf(failure.getMessage()), unsent);
        } finally {
            own.cancel(false);
        }
    }

    /** Null if that would mean waiting for a token. */
    @Nullable
    Stamp stampNow() {
        Stamp inSession = sessionStamp();
        if (inSession != null) {
            return inSession;
        }
        String own = credentials.current();
        return own == null ? null : stamp(own);
    }

    /** The server's token names its session, so a fresher one of the client's own would silently start another. */
    private @Nullable Stamp sessionStamp() {
        synchronized (bearer) {
            return bearer.issued == null ? null : new Stamp(bearer.issued, Role.IN_SESSION);
        }
    }

    /**
     * For a clean-up, which cannot wait and may leave on any socket. The last token may still be taken, as it is given
     * up before it expires.
     */
    Stamp cleanUpStamp() {
        Stamp fresh = stampNow();
        synchronized (bearer) {
            return new Stamp(fresh == null ? bearer.own : fresh.authorization, Role.ON_ANY_SOCKET);
        }
    }

    private Stamp stamp(String own) {
        synchronized (bearer) {
            if (!own.equals(bearer.own)) {
                secrets.add(own);
                bearer.own = own;
            }
            return new Stamp(bearer.issued == null ? own : bearer.issued, Role.IN_SESSION);
        }
    }

    boolean hasToken() {
        synchronized (bearer) {
            return bearer.issued != null;
        }
    }

    boolean hasServerSession() {
        return hasToken() || !cookies.isEmpty();
    }

    /** Gives up credentials that the server has refused. False if a new login could only send them again. */
    boolean discardCredentials() {
        synchronized (bearer) {
            boolean fallsBack = bearer.issued != null && kind() != LoginKind.NONE;
            return credentials.discard(bearer.own) || fallsBack || kind() == LoginKind.PASSWORD;
        }
    }

    /** The login as one call uses it. */
    final class Stamp {
        private final String authorization;
        private final Role role;

        private Stamp(String authorization, Role role) {
            this.authorization = authorization;
            this.role = role;
        }

        /** Whether the call may leave on this socket. On the event loop only. */
        @SuppressWarnings("ReferenceEquality") // A new socket may have the addresses of an old one.
        boolean admits(Attributes socket) {
            if (role != Role.IN_SESSION) {
                return true;
            }
            // A server that hands out no token or cookie may know its session by the client's own token.
            if (pinned && (socket != lastSocket || !(hasServerSession() || authorization.equals(lastAuthorization)))) {
                return false;
            }
            lastSocket = socket;
            lastAuthorization = authorization;
            return true;
        }

        Stamp inBackground() {
            return new Stamp(authorization, Role.IN_BACKGROUND);
        }

        Stamp onAnySocket() {
            return new Stamp(authorization, Role.ON_ANY_SOCKET);
        }

        Secrets secrets() {
            return secrets;
        }

        Metadata headers() {
            Metadata headers = copyOfUserHeaders();
            if (!authorization.isEmpty()) {
                headers.put(AUTHORIZATION, authorization);
            }
            String cookie = cookies.header();
            if (!cookie.isEmpty()) {
                headers.put(COOKIE, cookie);
            }
            return headers;
        }

        /** Takes tokens and cookies from the call's headers or trailers. */
        void absorb(Metadata reply) {
            if (role == Role.IN_BACKGROUND) {
                return;
            }
            String token = reply.get(AUTHORIZATION);
            // An echo of the call's own token is no news, and by now may be older than the one in use.
            if (token != null && token.regionMatches(true, 0, "Bearer ", 0, 7) && !token.equals(authorization)) {
                secrets.add(token);
                synchronized (bearer) {
                    bearer.issued = token;
                }
            }
            Iterable<String> setCookies = reply.getAll(SET_COOKIE);
            if (setCookies != null) {
                setCookies.forEach(cookies::accept);
            }
        }
    }
}
