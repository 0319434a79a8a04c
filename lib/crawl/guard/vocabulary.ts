import { Vocabulary } from './words';

export const SIGN_OUT = new Vocabulary(
  'log out, log off, sign out, sign off, log me out, sign me out, end session, close session',
  'kill session, destroy session, session end, session destroy, end my session, switch user',
  'wsignout, slo, deauth, unlogin, abmelden, abmeldung, ausloggen, sitzung beenden',
  'déconnexion, déconnecter, se déconnecter, me déconnecter, fermer la session',
  'cerrar sesión, cerrar la sesión, finalizar sesión, desconectar, desconectarse, desconexión',
  'terminar sessão, encerrar sessão, finalizar sessão, deslogar, disconnetti, disconnettersi',
  'disconnessione, uitloggen, afmelden, log uit, logga ut, logg ut, log ud, log af, kirjaudu ulos',
  'wyloguj, wyloguj się, wylogowanie, odhlásit, odhlásit se, odhlášení, odhlásiť, kijelentkezés',
  'deconectare, odjava, çıkış yap, oturumu kapat, đăng xuất, αποσύνδεση, התנתק, התנתקות',
  'تسجيل الخروج, تسجيل خروج, लॉग आउट, लॉगआउट, साइन आउट, ออกจากระบบ, завершить сеанс',
  'ログアウト, サインアウト, ログオフ, 退出, 登出, 注销, 註銷, 로그아웃',
);

/** These mean signing out when they stand alone, and other things in a phrase. */
export const LEAVE = new Vocabulary(
  'exit, quit, disconnect, exit to app, quitter, salir, sair, esci, çıkış, keluar, خروج, יציאה',
  'выход, выйти, выйти из системы, выйти из аккаунта, вийти, вихід, изход',
);

/** Words that a sign-out's address has around the phrase itself. */
export const SIGN_OUT_FILLER = new Vocabulary(
  'do, perform, force, user, users, account, auth, session, sessions, action, now, all, me, my',
  'global, single, sso, saml, oidc, oauth, j, spring, security, app, admin, servlet, handler',
  'submit, process, confirm, page, everywhere',
);

/** Verbs that are commands wherever they lead. */
export const DESTRUCTIVE = new Vocabulary(
  'delete, del, remove, destroy, purge, erase, wipe, discard, truncate, revoke, unsubscribe',
  'deactivate, disable, uninstall, terminate, shut down, reboot, restart, reset, clear, flush',
  'cancel, approve, reject, decline, ban, suspend, unpublish, revert, roll back, impersonate',
  'move to trash, empty trash, empty cart, close account, add to cart, add to basket, buy now',
  'place order, mark as, mark read, mark all, opt out',
  'löschen, loeschen, lösche, entfernen, stornieren, kündigen, zurücksetzen, deaktivieren, leeren',
  'abbestellen, genehmigen, ablehnen, supprimer, effacer, retirer, résilier, réinitialiser, vider',
  'annuler, désactiver, désabonner, se désabonner, approuver, eliminar, borrar, quitar, suprimir',
  'cancelar, desactivar, restablecer, vaciar, darse de baja, aprobar, rechazar, excluir, apagar',
  'remover, deletar, desativar, elimina, eliminare, cancella, cancellare, rimuovi, disattiva',
  'verwijder, verwijderen, wissen, ta bort, radera, slet, slett, fjern, poista, usuń, skasuj',
  'smazat, odstranit, vymazať, törlés, șterge, obriši, izbriši, sil, kaldır, hapus, xóa, διαγραφή',
  'удалить, очистить, сбросить, отменить, отписаться, заблокировать, видалити, изтрий',
  'מחק, מחיקה, הסר, حذف, إزالة, हटाएं, हटाएँ, मिटाएं, ลบ',
  '削除, 消去, 退会, 解約, 取り消, 删除, 刪除, 移除, 清空, 清除, 撤销, 重置, 삭제, 제거, 탈퇴',
);

/** Verbs that are commands when they have a record to act on. */
export const CHANGING = new Vocabulary(
  'save, update, insert, enable, activate, publish, restore, undelete, unarchive, toggle, rename',
  'vote, upvote, downvote, like, unlike, follow, unfollow, subscribe, unwatch, unstar, unpin, mute',
  'lock, unlock, unblock, unban, unlink, detach, accept, deny, confirm, dismiss, assign, unassign',
  'promote, demote, reopen, resolve, duplicate, clone, send, resend, refund, pay, execute, kill',
  'stop, drop, mark, rm, regenerate, redeploy, increment, decrement, speichern, bestätigen',
  'veröffentlichen, aktivieren, enregistrer, valider, publier, activer, guardar, confirmar',
  'publicar, activar, salvar, salva, opslaan, zapisz, сохранить, подтвердить, 保存, 承認, 저장',
);

/** Nouns as often as verbs: /archive/2020 is a page, /orders/5/archive is a command. */
export const AMBIGUOUS = new Vocabulary(
  'archive, trash, close, complete, done, block, star, pin, flag, favorite, favourite, move, copy',
  'set, start, pause, resume, run, retry, install, deploy, merge, transfer, join, leave, hide, empty',
);

/** These mark a title as being about something. */
export const TOPICAL = new Vocabulary(
  'how, why, what, when, about, guide, help, faq, policy, tutorial, explained, reference, vs',
  'statement, operator, method, syntax, wie, anleitung, hilfe, comment faire, cómo, как',
  '方法, について, 如何, 怎么, 怎样, 방법',
);

/** Folders that hold articles rather than commands. */
export const READING_FOLDER = new Vocabulary(
  'doc, docs, documentation, help, support, manual, guide, guides, tutorial, tutorials, howto',
  'reference, ref, library, kb, faq, wiki, blog, article, articles, news, learn, glossary',
  'hilfe, aide, ayuda',
);
